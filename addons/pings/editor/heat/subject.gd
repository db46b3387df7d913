@tool
extends RefCounted
## What a heat map is of: a thief who stands still, or a noise that he makes.

const _Actors := preload("../../host/minds/actors.gd")
const _Constants := preload("../../protocol/constants.gd")
const _Emitter := preload("../../host/emitter.gd")
const _Kinds := preload("../../host/tables/node_kinds.gd")
const _SceneRows := preload("../gizmos/scene_rows.gd")
const _Visible := preload("../../host/senses/sight/visible.gd")

const _MOST_OF_A_KIND := 12
const _USUAL_RADIUS := 10.0

var is_sight: bool
var is_2d: bool

var _root: Node
# Each is null for the usual one.
var _visible: Node
var _emitter: Node


func _init(root: Node, in_2d: bool, of_sight: bool, visible: Node, emitter: Node = null) -> void:
	_root = root
	is_2d = in_2d
	is_sight = of_sight
	_visible = visible
	_emitter = emitter


## Those that a scene offers in one of its views, the sights first. Selected nodes are among them.
static func all_of(nodes: Array[Node], selected: Array[Node], in_2d: bool) -> Array:
	var is_in_view := func(node: Node) -> bool: return node is CanvasItem == in_2d
	var own: Array[Node] = []
	own.assign((selected.filter(nodes.has) + nodes).filter(is_in_view))
	var guards := nodes.filter(func(node: Node) -> bool: return node is PingMind).map(_Actors.of)
	var thieves: Dictionary[Node, Node] = {}
	for node: Node in own.filter(_Kinds.is_visible_body):
		if node in selected or _Visible.source_of(node) not in guards:
			thieves.get_or_add(_Visible.source_of(node), node)
	var emitters := own.filter(_has_noise)
	var sounds := emitters.filter(
		func(node: Node) -> bool: return node.ping is PingSound or node in selected
	)
	var noises: Dictionary[Resource, Node] = {}
	for node: Node in sounds if sounds else emitters:
		noises.get_or_add(node.ping, node)

	var subjects := []
	var bodies := thieves.values().slice(0, _MOST_OF_A_KIND) if thieves else [null]
	for body: Node in bodies:
		subjects.append(new(nodes[0], in_2d, true, body))
	for node: Node in noises.values().slice(0, _MOST_OF_A_KIND) if noises else [null]:
		var body: Node = thieves.get(_Emitter.source_of(node), bodies[0]) if node else bodies[0]
		subjects.append(new(nodes[0], in_2d, false, body, node))
	return subjects


## Whether an edit has left its nodes in the scene.
func is_there() -> bool:
	for node: Variant in [_root, _visible, _emitter]:
		if typeof(node) != TYPE_NIL and not (is_instance_valid(node) and node.is_inside_tree()):
			return false
	return not _emitter or _has_noise(_emitter)


## It is equal for two that give the same map.
func identity() -> Array:
	return [is_sight, is_2d, _visible, _emitter]


func title() -> String:
	if is_sight:
		return "How soon %s is spotted" % (_thief().name if _visible else &"a thief")
	var usual := "a sound of %d %s" % [_usual_sound().radius, "px" if is_2d else "m"]
	return "How well %s is heard" % (str(_emitter.name) if _emitter else usual)


## Those of Emit.
func columns(scene: _SceneRows) -> Dictionary:
	if is_sight and _visible:
		return scene.sight_columns(_visible)
	var ping: Ping = _emitter.ping if _emitter else _usual_sound()
	# The ping has to be somewhere in the right world, and a scene's root may have no place.
	var somewhere: Node = Node2D.new() if is_2d else Node3D.new()
	var viewport := _root.get_viewport()
	viewport.add_child(somewhere, false, Node.INTERNAL_MODE_BACK)
	var found := scene.ping_columns(PingSight.new() if is_sight else ping, somewhere, _thief())
	somewhere.free()
	return found


## The fields of AskPlaces that say what stops him.
func walker() -> Dictionary:
	return {mask = _thief().collision_mask} if _Kinds.is_body(_thief()) else {}


func _thief() -> Node:
	return _Visible.source_of(_visible) if _visible else null


func _usual_sound() -> PingSound:
	var sound := PingSound.new()
	sound.radius = _USUAL_RADIUS * (_Constants.SEARCH_2D if is_2d else 1.0)
	return sound


static func _has_noise(node: Node) -> bool:
	return _Kinds.is_placed_emitter(node) and node.ping != null and node.ping is not PingSight
