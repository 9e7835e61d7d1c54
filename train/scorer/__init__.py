"""Training and evaluation of the photo scorer, and of the paper's method beside it."""
