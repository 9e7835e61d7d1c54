"""A seeded generator of furnished homes, written in the formats of 3D-FRONT and 3D-FUTURE."""
