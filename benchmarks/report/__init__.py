"""How far the photo report can be trusted."""
