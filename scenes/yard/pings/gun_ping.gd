@tool
class_name GunPing
extends NoisePing
## A shot or a reload: a noise to the guards, and news to the HUD.

## The rounds in the gun afterwards.
var rounds := 0
