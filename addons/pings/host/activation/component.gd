@tool
extends "../tables/node_entry.gd"
## A component's row, and the votes that the core has given it. It keeps its id until it is freed.

const _Component := preload("component.gd")
const _Constants := preload("../../protocol/constants.gd")

const UPDATE_SLOTS := _Constants.UPDATE_SLOTS
const SLOT_FLAGS := _Constants.SLOT_FLAGS

var flags := 0
## Whether its callbacks are Python's, and are run in batches.
var is_python := false
## By name, those that other machines may call: the callable, and who may call it.
var remote_methods := {}


func _init(own_node: Node) -> void:
	super(own_node, "Components")


## That of a component node. Null for any other node, and until it has been in the tree.
static func of(candidate: Node) -> _Component:
	var newest := _Tables.find()
	return newest.registries.Components.of(candidate) if newest and candidate else null


func is_active() -> bool:
	return flags & _Constants.ACTIVE_FLAG != 0


func is_ai_active() -> bool:
	return flags & _Constants.AI_ACTIVE_FLAG != 0


func row() -> Dictionary:
	var columns := properties_of(node, _kind)
	columns.name = str(node.name)
	columns.anchor = anchor_id_of(node.get_parent()) if is_in_tree else 0
	columns.conditions = node.slot_0 | node.slot_1 << 8 | node.slot_2 << 16 | node.slot_3 << 24
	columns.ignores_ai = node.ignores_ai
	return columns


func _exiting() -> void:
	changed()
