"""Scene files in, `Scene` out."""
