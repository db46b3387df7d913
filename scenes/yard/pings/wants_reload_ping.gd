@tool
class_name WantsReloadPing
extends Ping
## Its source wants to reload whatever it holds.
