@tool
extends "../tables/registry.gd"
## All minds of one host. It takes in the changes of their traces, and fires their signals.
##
## The first mind makes it, so a game with none loads nothing of this folder.

## A mind has taken in a row of TraceChanges.
signal trace_changed(mind: _Entry, changes: Dictionary, row: int)

const _Checks := preload("../../protocol/checks.gd")
const _Host := preload("../host.gd")
const _Settings := preload("settings.gd")
const _States := preload("states.gd")

## Null once it is closed.
var host: _Host
var states: _States

# By the instance id of an actor, its minds that are in the tree.
var _by_actor: Dictionary[int, Array] = {}
# Each has a mind's entry, its node's signal and the arguments.
var _signals: Array[Array] = []
var _is_firing := false
var _were_put := false
# For one flush, in which many minds share their settings.
var _read: Dictionary[PingMindSettings, Dictionary] = {}


func _init(own_host: _Host) -> void:
	super("Minds")
	host = own_host
	states = _States.new(host.tables)
	states.are_remote = host.is_client
	host.tables.use(self)
	host.tables.body_named.connect(_on_body_named)
	host.stepper.delivering.connect(_on_delivering)
	host.stepper.delivered.connect(fire)
	host.role_changed.connect(_on_role_changed)
	(Engine.get_main_loop() as SceneTree).node_added.connect(_on_node_added)


func flush(wire: _Wire, may_recycle: bool) -> void:
	super(wire, may_recycle)
	_read.clear()
	_were_put = true
	states.expire()


func close() -> void:
	for mind in registered():
		mind.drop_beliefs()
	super()
	_signals.clear()
	_by_actor.clear()
	host = null


## Takes note that a mind has come under an actor, or left it.
func seat(mind: _Entry, actor: Node, is_there: bool) -> void:
	var minds: Array = _by_actor.get_or_add(actor.get_instance_id(), [])
	if is_there:
		minds.append(mind)
	else:
		minds.erase(mind)
	if minds.is_empty():
		_by_actor.erase(actor.get_instance_id())
	_change_those_above(actor)  # The actor's listeners are no longer theirs, or are again.


## The settings as settings.gd reads them; or empty, after an error, if the core finds fault.
func read(settings: PingMindSettings, whose: String) -> Dictionary:
	if not _read.has(settings):
		var values := _Settings.read(settings)
		var problems: Variant = host.wire.ask("AskMindProblems", _Settings.question(values))
		_read[settings] = values if problems != null and not problems else {}
		if problems:
			_Checks.fail("the settings of %s can't be used. %s" % [whose, " ".join(problems)])
	return _read[settings]


## Sends a command that is answered by TraceChanges, whose signals then fire.
func tell(command: String, fields: Dictionary, call_name: String) -> void:
	host.stepper.flush(false)
	take_in(host.wire.ask(command, fields, call_name))
	fire()


## Takes TraceChanges or null. It calls none of the game's code.
func take_in(changes: Variant) -> void:
	states.expire()
	if not changes:
		return
	var reports: Array[Array] = []
	var minds: PackedInt64Array = changes["mind"]
	var radii: PackedFloat64Array = changes["report_radius"]
	for row in minds.size():
		var mind: _Entry = entries[minds[row] & _Constants.INDEX_MASK]
		if mind and mind.id == minds[row] and mind.is_registered:
			var belief: RefCounted = mind.take_in(changes, row)
			trace_changed.emit(mind, changes, row)
			if radii[row]:
				reports.append([belief, radii[row], changes["report_occluded"][row]])
	if _were_put:  # The changes that this made are older than the step, which may have moved on.
		_were_put = false
		states.expire()
	for each in reports:
		if each[0].mind and each[0].mind.is_in_tree:
			each[0].mind.report(each[0].shown, each[1], each[2])


## Has the next [method fire] emit a signal of a mind's node.
func owe(mind: _Entry, which: Signal, arguments: Array) -> void:
	_signals.append([mind, which, arguments])


## What the game's callbacks cause follows in order. If that never ends, it goes on next time.
func fire() -> void:
	if _is_firing or not _signals:
		return
	_is_firing = true
	for _round in _Constants.DEEPEST_SEND:
		var signals := _signals
		_signals = []
		for each in signals:
			if each[0].is_registered:  # An earlier callback may have freed it.
				each[1].emit.callv(each[2])
		if not _signals:
			break
	_is_firing = false


func _on_delivering(table: Dictionary, _outcomes: Dictionary) -> void:
	take_in(table.get("trace_changes"))


func _on_node_added(node: Node) -> void:
	if host and host.planning.listeners.by_node.has(node.get_instance_id()):
		_change_those_above(node)


# It may be another actor's now, and so may a mind that is under it.
func _on_body_named(listener: Node) -> void:
	_change_those_above(listener)
	for below in listener.find_children("*", "", true, false):
		if by_node.has(below.get_instance_id()):
			by_node[below.get_instance_id()].changed()


func _change_those_above(node: Node) -> void:
	while node:
		for mind: _Entry in _by_actor.get(node.get_instance_id(), []):
			mind.changed()
		node = node.get_parent()


# What a machine believed by itself is no part of the server's game, nor the other way round.
func _on_role_changed() -> void:
	for mind in registered():
		if not host.is_client:
			mind.show_only([])
		elif mind.beliefs:
			take_in(host.wire.ask("ClearMind", {mind = mind.id}))
	states.are_remote = host.is_client
	states.expire()
	for mind in registered():
		mind.changed()
	fire()
