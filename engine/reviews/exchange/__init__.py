"""Labels into and out of a store, as files."""
