"""Shapes, textures and styles, and the models that they make."""
