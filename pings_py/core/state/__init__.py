"""All that the core holds, the commands that edit or replace it, and its recent past."""
