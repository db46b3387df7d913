@tool
class_name DroppedWeaponPing
extends VisiblePing
## A weapon lies here. It pulses until someone picks it up.
