extends "senses_runner.gd"
## Adds the operations of minds.


func _type(type_name: String) -> Script:
	return PingReport if type_name == "Report" else super(type_name)


func _do_anchor(op: Dictionary) -> void:
	super(op)
	if op.has("team"):
		var member := PingTeam.new()
		member.team = op.team
		_things[op.name].add_child(member)


func _do_mind(op: Dictionary) -> void:
	var mind := PingMind.new()
	mind.settings = PingMindSettings.new()
	_assign(mind.settings, op, ["decay"])
	for given: Dictionary in op.senses:
		var sense := PingSense.new()
		_assign(sense, given.merged({"type": _type(given.type)}, true), given.keys())
		mind.settings.senses.append(sense)
	for given: Dictionary in op.stages:
		var stage := PingStage.new()
		_assign(stage, given, ["name", "at", "hold"])
		stage.report_radius = _number(given.get("report_radius", 0))
		mind.settings.stages.append(stage)
	mind.stage_changed.connect(
		func(trace, before, after): _note_belief(trace, "stage", op.name, [str(before), str(after)])
	)
	mind.noticed.connect(_note_belief.bind("noticed", op.name))
	mind.forgotten.connect(_note_belief.bind("forgotten", op.name))
	_add(op, mind)  # It finds the op's `listeners` by itself.


func _note_belief(trace: PingMindTrace, what: String, mind: String, more := []) -> void:
	_log.append([what, _steps, mind, _name_of(trace.source), trace.awareness] + more)


func _do_raise(op: Dictionary) -> void:
	op.target.raise_awareness(op.source, op.amount)


func _do_lower(op: Dictionary) -> void:
	op.target.lower_awareness(op.source, op.amount)


func _do_forget(op: Dictionary) -> void:
	op.target.clear()


func _do_report(op: Dictionary) -> void:
	if op.target.strongest:
		op.target.report(op.target.strongest, _number(op.radius))


func _do_recall(op: Dictionary) -> void:
	for trace: PingMindTrace in op.target.get_traces():
		var more := [str(trace.stage), _name_of(trace.told_by), trace.strength]
		more += _numbers(trace.position) + _numbers(trace.velocity)
		_note_belief(trace, "believes", _name_of(op.target), more)
