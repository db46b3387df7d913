"""The schema: every field, enum, command and reply, declared once, and their bytes."""
