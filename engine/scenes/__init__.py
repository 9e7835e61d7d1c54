"""3D-FRONT and GLB in; facts, descriptions, plans and pictures out."""
