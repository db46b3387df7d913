@tool
class_name WantsDropPing
extends Ping
## Its source wants to drop whatever it holds.
