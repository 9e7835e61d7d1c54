"""Whether each home meets a wish, and on what grounds."""
