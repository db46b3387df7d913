@tool
extends "entry.gd"
## The row of a node, which the core has while the node is in the tree.
##
## A node needs only to hold one, pass it its notifications, and call [method changed]. The columns
## that protocol/fields.gd lists for its kind are read off the node.

const _AddedFields := preload("../../protocol/added_fields.gd")
const _Checks := preload("../../protocol/checks.gd")
const _Fields := preload("../../protocol/fields.gd")
const _Registry := preload("registry.gd")
const _Tables := preload("tables.gd")

var node: Node
var node_id: int
## Never true in the editor, or in a game with no host.
var is_in_tree := false
## Both are null until it is first registered.
var tables: _Tables
var registry: _Registry

var _kind: String
var _more_columns: Callable


## [param more_columns] gives those of the row that are no plain properties.
func _init(own_node: Node, kind: String, more_columns := Callable()) -> void:
	node = own_node
	node_id = node.get_instance_id()
	_kind = kind
	_more_columns = more_columns


## The columns that are plain properties of a node. It calls no method, so it works in the editor.
static func properties_of(any: Node, kind: String) -> Dictionary:
	var columns: Dictionary = _Fields.KINDS[kind].duplicate()
	for field: StringName in columns:
		var value: Variant = any.get(field)
		if value != null:
			columns[field] = _Checks.as_radius(value) if field == &"radius" else value
	return columns.merged(_AddedFields.columns(kind, any)) if kind in _Fields.ADDED else columns


## Takes the node's notifications, which reach it even if a subclass overrides the callbacks.
func notify(what: int) -> void:
	match what:
		Node.NOTIFICATION_ENTER_TREE when not Engine.is_editor_hint():
			if is_registered or _register():
				is_in_tree = true
				_entered()
				changed()
		Node.NOTIFICATION_EXIT_TREE when is_in_tree:
			is_in_tree = false
			_exiting()
		Object.NOTIFICATION_PREDELETE:
			# A node that is freed in the tree hears of that before it leaves.
			notify(Node.NOTIFICATION_EXIT_TREE)
			remove()


## Call after a change to anything that is in its row.
func changed() -> void:
	if is_registered:
		registry.changed(self)


func remove() -> void:
	if is_registered:
		registry.unregister(self)
		registry.by_node.erase(node_id)


func row() -> Dictionary:
	var columns := properties_of(node, _kind)
	return columns.merged(_more_columns.call(), true) if _more_columns else columns


func anchor_id_of(object: Object) -> int:
	return tables.anchors.anchor_of(object).id if object else 0


func _register() -> bool:
	var found := _Tables.find()
	if found:
		tables = found
		registry = tables.registries[_kind]
		registry.register(self)
		registry.by_node[node_id] = self
	return is_registered


func _entered() -> void:
	pass


# One that keeps its id outside the tree overrides this.
func _exiting() -> void:
	remove()
