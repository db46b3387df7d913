@tool
class_name WantsUsePing
extends Ping
## Its source wants to use the nearest thing: a lamp, the door, the strongbox or a loose gun.
