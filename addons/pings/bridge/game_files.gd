@tool
extends RefCounted
## Where Python finds the game's own .py files.

const _Bundle := preload("bundle.gd")


## The folder on disk that stands for [code]res://[/code].
static func root() -> String:
	if OS.has_feature("editor"):
		return ProjectSettings.globalize_path("res://")
	if OS.has_feature("web"):
		return "/game/"
	return _Bundle.folder().path_join("game/")
