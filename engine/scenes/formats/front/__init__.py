"""3D-FRONT."""
