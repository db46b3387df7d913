@tool
extends RefCounted
## Where Python finds the game's own .py files.


## The folder on disk that stands for [code]res://[/code].
static func root() -> String:
	return ProjectSettings.globalize_path("res://")
