@tool
extends "footstep.gd"
