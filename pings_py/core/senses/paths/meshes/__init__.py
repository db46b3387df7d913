"""Ways over navigation meshes, in the axes that senses/meshes has."""
