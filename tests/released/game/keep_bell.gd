@tool
class_name KeepBell
extends "keep_ping.gd"
## A type that saves know by its global name, with typed fields and defaults of its own.

enum Mood { CALM, ANGRY }

@export var mood := Mood.CALM
@export var metal := &"tin"
@export var tower := NodePath()
@export var ringers: Array[String] = []
@export var tolls: Dictionary[String, int] = {}


func _init() -> void:
	super()
	mood = Mood.ANGRY
	follows_source = true
