@tool
class_name HealthPackPing
extends VisiblePing
## Heals whoever consumes it.
