"""glTF 2.0, as `.glb` or `.gltf`."""
