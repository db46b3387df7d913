@tool
extends "noise.gd"
