extends "pings.gd"
## The night's senses, as docs/sight.md has them: new eyes, with their three zones, and a mind.

const Stage := preload("../night/stage.gd")

var _stage := Stage.new()


func set_up(description: Dictionary) -> void:
	before_listeners()
	add_child(_stage)
	_stage.build(description.options)
	_pings.ambient_light = Stage.AMBIENT
	for lamp in _stage.lamps:
		lamp.add_child(PingLight3D.new())
	var sight := PingSense.new()
	sight.type = PingSight
	sight.rate = Stage.RATE
	var stages: Array[PingStage] = []
	for rank in range(1, Stage.STAGES.size()):
		stages.append(PingStage.new())
		stages[-1].name = Stage.STAGES[rank]
		stages[-1].at = Stage.AT[rank]
		stages[-1].hold = Stage.HOLD[rank]
	var settings := PingMindSettings.new()
	settings.senses = [sight]
	settings.stages = stages
	settings.decay = Stage.DECAY
	for index in _stage.guards.size():
		var eyes := PingEyes3D.new()
		eyes.position = Stage.EYES
		_stage.guards[index].add_child(eyes)
		var mind := PingMind.new()
		mind.settings = settings
		_stage.guards[index].add_child(mind)
		_stage.watch(index, mind.stage_changed)
	for intruder in _stage.intruders:
		var body := PingVisible3D.new()
		body.points = Stage.POINTS
		body.ping = PingSight.new()
		body.ping.delay = Stage.FIRST_LOOK / 60.0
		intruder.add_child(body)


func move(step_number: int) -> void:
	_stage.move(step_number)


func step() -> void:
	_pings.step(1.0 / 60.0)


func take_tally() -> Array:
	return _stage.take_tally()
