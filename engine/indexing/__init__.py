"""Sources of homes in, an up-to-date catalogue out."""
