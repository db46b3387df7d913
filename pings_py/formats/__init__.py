"""What users store: its names, versions and migrations."""
