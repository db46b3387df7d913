@tool
class_name WantsDoorPing
extends Ping
## Its source wants the nearest door opened or shut.
