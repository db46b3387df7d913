@tool
extends RefCounted
## One label: what it says, of what, and where on the screen it has found room.

## The [member point] of one that has no place in the world.
const NOWHERE := Vector2.INF

## With none, it is only a dot.
var text: String
var colour: Color
## Shown while it is pointed at.
var detail := ""
## From 0 to 1 for a bar under the text, or else below 0.
var meter := -1.0
## In the world, or null.
var place: Variant
var time := 0.0

## What it is about, on the screen.
var point := NOWHERE
## How many alike at that point it stands for.
var count := 1
## Empty if there is no room.
var box: Rect2


func _init(own_text: String, own_colour: Color) -> void:
	text = own_text
	colour = own_colour


func words() -> String:
	return text if count == 1 else "%s ×%d" % [text, count]
