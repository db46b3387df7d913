@tool
class_name WantsPickUpPing
extends Ping
## Its source wants to pick up the nearest loose thing.
