@tool
class_name WantsFirePing
extends Ping
## Its source wants to fire whatever it holds.
