"""The places where one can walk: on navigation meshes, among tiles, or on the colliders' floors."""
