@tool
class_name DroppedWeaponPing
extends PingSight
## The sight of a weapon on the ground. It pulses until someone picks that up.
