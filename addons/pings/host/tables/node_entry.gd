@tool
extends "entry.gd"
## The row of a node, which the core has while the node is in the tree.
##
## A node needs only to hold one, pass it its notifications, and call [method changed]. The columns
## that protocol/fields.gd lists for its kind are read off the node.

const _AddedFields := preload("added_fields.gd")
const _Anchor := preload("anchor.gd")
const _Checks := preload("../../protocol/checks.gd")
const _Fields := preload("../../protocol/fields.gd")
const _Tables := preload("tables.gd")

var node: Node
var node_id: int
## Never true in the editor, or in a game with no host.
var is_in_tree := false
## Null until it is first registered.
var tables: _Tables

var _kind: String
var _more_columns: Callable
# Its node's, from the first `placement_changed` on.
var _anchor: _Anchor


## [param more_columns] gives those of the row that are no plain properties.
func _init(own_node: Node, kind: String, more_columns := Callable()) -> void:
	node = own_node
	node_id = node.get_instance_id()
	_kind = kind
	_more_columns = more_columns


## The columns that are plain properties of a node, or their defaults for null. It calls no method,
## so it works in the editor.
static func properties_of(any: Node, kind: String) -> Dictionary:
	var columns: Dictionary = _Fields.KINDS[kind].duplicate()
	for field: StringName in columns if any else {}:
		var value: Variant = any.get(field)
		if value != null:
			columns[field] = value
	if columns.has(&"radius"):
		columns.radius = _Checks.as_radius(columns.radius)
	return columns.merged(_AddedFields.columns(kind, any)) if kind in _Fields.ADDED else columns


## Takes the node's notifications, which reach it even if a subclass overrides the callbacks.
func notify(what: int) -> void:
	match what:
		Node.NOTIFICATION_ENTER_TREE when is_registered or _register():
			is_in_tree = true
			_entered()
			changed()
		Node.NOTIFICATION_EXIT_TREE when is_in_tree:
			is_in_tree = false
			_exiting()
		Object.NOTIFICATION_PREDELETE:
			# A node that is freed in the tree hears of that before it leaves.
			if is_in_tree:
				notify(Node.NOTIFICATION_EXIT_TREE)
			remove()


## Gives its node an anchor, static if the node says so, and has its place read again.
func placement_changed() -> void:
	if not is_registered:
		return
	_anchor = _anchor if _anchor else tables.anchors.anchor_of(node)
	_anchor.is_static = is_same(node.get(&"is_static"), true)
	_anchor.changed()
	if _anchor.is_static:
		# A node is often placed after it is added, and a send may flush in between.
		tables.before_step.append(_anchor.changed)


func remove() -> void:
	if is_registered:
		registry.unregister(self)
		registry.by_node.erase(node_id)
		if _anchor:
			_anchor.remove()


func row() -> Dictionary:
	var columns := properties_of(node, _kind)
	return columns.merged(_more_columns.call(), true) if _more_columns else columns


func anchor_id_of(object: Object) -> int:
	return tables.anchors.anchor_of(object).id if object else 0


func _register() -> bool:
	tables = _Tables.find()
	if tables:
		tables.registries[_kind].register(self)
		registry.by_node[node_id] = self
		_anchor = null
	return is_registered


func _entered() -> void:
	pass


# One that keeps its id outside the tree overrides this.
func _exiting() -> void:
	remove()
