@tool
class_name ToggleArmourPing
extends Ping
## An order to take armour off, or to put it back on.
