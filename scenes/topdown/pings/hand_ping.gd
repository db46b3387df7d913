@tool
class_name HandPing
extends Ping
## The thief reaches for a door or a switch.
