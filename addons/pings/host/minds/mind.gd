@tool
extends "../tables/node_entry.gd"
## A mind's row and its beliefs. It keeps both until its node is freed.

const _Actors := preload("actors.gd")
const _Belief := preload("belief.gd")
const _Minds := preload("minds.gd")
const _OpenHosts := preload("../base/open_hosts.gd")
const _Places := preload("../tables/places.gd")
const _Reports := preload("reports.gd")
const _Seats := preload("seats.gd")
const _Settings := preload("settings.gd")
const _States := preload("states.gd")

const _ON_A_CLIENT := "%s has no effect on a client, since %s is the server's. Do it there."
const _NO_MAP: PackedStringArray = [
	"search_points needs a map: add a PingPaths3D under the NavigationRegion3D or GridMap.",
	"search_points needs a map: add a PingPaths2D under the TileMapLayer or NavigationRegion2D.",
]

static var _no_values := _Settings.read(PingMindSettings.new())

## By id. On a client, the strongest first.
var beliefs: Dictionary[int, _Belief] = {}
## Null outside the tree.
var actor: Node

var _states: _States
var _listeners := []
var _seats := _Seats.new()
# By the source's instance id.
var _by_source: Dictionary[int, _Belief] = {}
# It keeps a guard's loaded, if the node has none of its own.
var _settings: PingMindSettings
# The last sound settings, as settings.gd reads them.
var _values := _no_values
var _is_2d := false


func _init(own_node: Node) -> void:
	super(own_node, "Minds")


func changed() -> void:
	super()
	if Engine.is_editor_hint():
		node.update_configuration_warnings()


func remove() -> void:
	if is_registered:
		_seats.take(self, [], [])
		for belief: _Belief in beliefs.values():
			belief.catch_up()
		drop_beliefs()
	super()


func drop_beliefs() -> void:
	beliefs.values().map(_drop)


# It makes the responders too, which are flushed after this.
func row() -> Dictionary:
	_listeners = _Actors.listeners_of(node) if is_in_tree else []
	_is_2d = head() is CanvasItem if is_in_tree else _is_2d
	_read_settings()
	var can_sense: bool = node.enabled and not _states.are_remote
	_seats.take(self, _listeners if can_sense else [], _values.senses)
	var columns := {name = str(_body().name), anchor = anchor_id_of(_body()), is_2d = _is_2d}
	columns.merge(_values)
	columns.erase(&"senses")
	return columns


func stage() -> StringName:
	var highest: _Belief
	for id in beliefs:
		if not highest or beliefs[id].rank > highest.rank:
			highest = beliefs[id]
	return highest.stage if highest else &""


func awareness() -> float:
	if not beliefs:
		return 0.0
	return strongest().awareness if _states.are_remote else _states.highest_awareness(id)


func strongest() -> PingMindTrace:
	return traces().pop_front()


func traces() -> Array[PingMindTrace]:
	var found: Array[PingMindTrace] = []
	if beliefs:
		for trace: int in beliefs.keys() if _states.are_remote else _states.traces_of(id):
			if beliefs.has(trace):
				found.append(beliefs[trace].shown)
	return found


func trace_of(source: Object) -> PingMindTrace:
	if not source:
		return traces().filter(func(each: PingTrace) -> bool: return not each.source).pop_front()
	var belief: _Belief = _by_source.get(source.get_instance_id())
	return belief.shown if belief else null


func raise(source: Object, amount: float, position: Variant) -> void:
	if not _may_decide("raise_awareness"):
		return
	if position is Vector2:
		position = _Places.from_2d(position)
	elif position == null and _Places.has_place(source) and source.is_inside_tree():
		position = _Places.position_of(source)
	if position is not Vector3 and (position != null or not source):
		_Checks.fail(
			"raise_awareness needs a source, or a position that is a Vector3 or a Vector2."
		)
	elif amount and (position == null or _Checks.point("position", position)):
		var fields := {change = amount, position = position}
		if source is not PingMindTrace:
			revise("raise_awareness", fields.merged({source = anchor_id_of(source)}))
		elif _own(source):
			revise("raise_awareness", fields.merged({trace = _own(source).id}))


func lower(source: Object, amount: float) -> void:
	var trace: PingMindTrace = source if source is PingMindTrace else trace_of(source)
	if trace and amount and _may_decide("lower_awareness") and _own(trace):
		trace.awareness -= amount


## Takes fields of ReviseMind.
func revise(call_name: String, fields: Dictionary) -> void:
	if _may_decide(call_name):
		registry.tell("ReviseMind", fields.merged({mind = id}), call_name)


func clear() -> void:
	if beliefs and _may_decide("clear"):
		registry.tell("ClearMind", {mind = id}, "clear")


func report(trace: PingMindTrace, radius: float, occluded: bool) -> PingReport:
	if not (_may_decide("report") and _Checks.amount("radius", radius)):
		return null
	var belief := _own_in_tree(trace, "report")
	if not belief:
		return null
	return _Reports.emit(registry.host, belief, _body(), head(), radius, occluded)


func search(trace: PingMindTrace, count: int) -> PackedVector3Array:
	var can_ask := _may_decide("search_points") and _Checks.whole("count", count, 1)
	var belief := _own_in_tree(trace, "search") if can_ask else null
	if not belief:
		return []
	registry.host.stepper.flush(false)
	var order := {trace = belief.id, count = count}
	var points: Variant = registry.host.stepper.work("SearchFor", order, false)
	if points == null and tables.wire.reply_name:
		_Checks.fail(_NO_MAP[int(_is_2d)])
	return points.position if points else []


## Where it is: its first listener with a place, or else its actor. Null if that has none either.
func head() -> Node:
	for each: Variant in _listeners + [actor]:
		if is_instance_valid(each) and _Places.has_place(each) and each.is_inside_tree():
			return each
	return null


func why() -> String:
	if not (is_registered and _Checks.main_thread("why")):
		return "It has never been in the tree."
	if _states.are_remote:
		return "It shows what the server's mind believes. Ask that one."
	registry.host.stepper.flush(false)
	return str(tables.wire.ask("AskWhyAware", {mind = id}, "why"))


## Takes a row of TraceChanges. It calls none of the game's code.
func take_in(changes: Dictionary, row: int) -> _Belief:
	var trace: int = changes["id"][row]
	var belief: _Belief = beliefs.get(trace)
	if not belief:
		belief = _Belief.new(trace, self, _states)
		beliefs[trace] = belief
	var source: Object = (
		null if belief.source_id else tables.anchors.object_of(changes["source"][row])
	)
	if source:
		belief.source_id = source.get_instance_id()
		_by_source[belief.source_id] = belief
	belief.remember(changes, row)
	if not belief.is_noticed and changes["is_noticed"][row]:
		belief.is_noticed = true
		registry.owe(self, node.noticed, [belief.shown])
	_restage(belief, changes["after"][row], changes["rank"][row])
	if changes["is_forgotten"][row]:
		_forget(belief)
	return belief


## On a client, forgets all traces but these, which are the strongest first.
func show_only(ids: Array) -> void:
	var kept: Dictionary[int, _Belief] = {}
	for trace: int in ids:
		kept[trace] = beliefs[trace]
	for belief: _Belief in beliefs.values():
		if not kept.has(belief.id):
			_restage(belief, &"", 0)
			_forget(belief)
	beliefs = kept


func _register() -> bool:
	var host := _OpenHosts.newest()
	if host and not host.minds:
		host.minds = _Minds.new(host)
	_states = host.minds.states if host else null
	return super()


func _entered() -> void:
	actor = _Actors.of(node)
	registry.seat(self, actor, true)


func _exiting() -> void:
	if is_registered:
		registry.seat(self, actor, false)
	actor = null
	changed()


func _body() -> Node:
	return _Actors.body_of(node, actor)


func _read_settings() -> void:
	if tables.wire.is_starting:  # There is no core yet to judge them.
		tables.before_step.append(changed)
		return
	_settings = node.settings if node.settings else _Settings.of_a_guard(_is_2d)
	_Settings.watch(_settings, changed)
	var values: Dictionary = registry.read(_settings, "%s/%s" % [_body().name, node.name])
	_values = values if values else _values
	if not node.listeners.filter(is_instance_valid).all(_Actors.is_listener):
		_Checks.fail("each of the listeners of %s must be a ping listener." % node.name)


func _may_decide(call_name: String) -> bool:
	if not is_registered:
		return _Checks.fail("%s needs a mind that has been in the tree." % call_name)
	if _states.are_remote:
		return _Checks.fail(_ON_A_CLIENT % [call_name, node.name])
	return _Checks.main_thread(call_name)


func _restage(belief: _Belief, after: StringName, rank: int) -> void:
	if after != belief.stage:
		registry.owe(self, node.stage_changed, [belief.shown, belief.stage, after])
	belief.stage = after
	belief.rank = rank


func _forget(belief: _Belief) -> void:
	if belief.is_noticed:
		registry.owe(self, node.forgotten, [belief.shown])
	_drop(belief)


# Null after an error.
func _own(trace: PingMindTrace) -> _Belief:
	var belief: _Belief = trace.get_meta(&"_state", null) if trace else null
	if belief and belief.mind == self:
		return belief
	_Checks.fail("trace is null, forgotten or another mind's: pass one of get_traces().")
	return null


func _own_in_tree(trace: PingMindTrace, verb: String) -> _Belief:
	var belief := _own(trace)
	if belief and not is_in_tree:
		_Checks.fail("%s can't %s, since it is not in the tree." % [node.name, verb])
	return belief if is_in_tree else null


func _drop(belief: _Belief) -> void:
	beliefs.erase(belief.id)
	if _by_source.get(belief.source_id) == belief:
		_by_source.erase(belief.source_id)
	belief.forget()
