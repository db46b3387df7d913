@tool
extends "../../tables/entry.gd"
## A point of a visible body, which is wherever a node is. It goes when that node is freed.

const _Anchor := preload("../../tables/anchor.gd")
const _Tables := preload("../../tables/tables.gd")

var _anchor: _Anchor
var _columns: Dictionary


func _init(tables: _Tables, place: Node, columns: Dictionary) -> void:
	_anchor = tables.anchors.anchor_of(place)
	_anchor.dependents.set(self, true)
	_columns = columns.merged({anchor = _anchor.id})
	tables.registries.BodyPoints.register(self)


func row() -> Dictionary:
	return _columns.duplicate()


func remove() -> void:
	_anchor.dependents.erase(self)
	super()
