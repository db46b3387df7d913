extends Node
## Plays the job in the first argument's file, and writes times and tallies to the second's.
##
## In each physics tick, every contender whose turn it is moves its listeners and takes a step.

const Contender := preload("contender.gd")

var _contenders: Array[Contender] = []
# For each contender, five numbers a step. Packed, because an Array for each step would be left
# between the allocations of the pings, and every contender would slow down as the run went on.
var _records: Array[PackedFloat64Array] = []
var _turns: Array
var _step := 0


func _ready() -> void:
	# Each Pings contender has an instance of its own, with its own transport and settings.
	Pings.auto_step = false
	var job: Dictionary = bytes_to_var(FileAccess.get_file_as_bytes(OS.get_cmdline_user_args()[0]))
	_turns = job.turns
	for description: Dictionary in job.contenders:
		var contender: Contender = load("res://contenders/%s.gd" % description.kind).new()
		add_child(contender)
		contender.set_up(description)
		_contenders.append(contender)
		_records.append(PackedFloat64Array())


func _physics_process(_delta: float) -> void:
	for index: int in _turns[_step]:
		var contender := _contenders[index]
		contender.move(_step)
		var start := Time.get_ticks_usec()
		contender.step()
		var microseconds := Time.get_ticks_usec() - start
		_records[index].append_array([_step, microseconds] + contender.take_tally())
	_step += 1
	if _step * 4 / _turns.size() > (_step - 1) * 4 / _turns.size():
		print("  step %d of %d" % [_step, _turns.size()])
	if _step == _turns.size():
		_finish()


func _finish() -> void:
	set_physics_process(false)
	var file := FileAccess.open(OS.get_cmdline_user_args()[1], FileAccess.WRITE)
	file.store_string(JSON.stringify(_records, "", false, true))
	file.close()
	get_tree().quit()
