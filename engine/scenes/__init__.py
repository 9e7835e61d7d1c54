"""3D-FRONT and GLB in; cameras, pictures and plans out."""
