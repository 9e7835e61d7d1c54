"""Where to stand in each room. Needs no OpenGL."""
