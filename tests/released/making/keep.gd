extends "../game/keep.gd"
## Plays the keep, saves it after the opening, and at last loads that save and pulls all down.
##
## Arguments: the file for the save, and one for a recording that starts there.


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	await build()
	opening()
	var save := Pings.save_state()
	FileAccess.open(arguments[0], FileAccess.WRITE).store_line(JSON.stringify(save))
	if arguments.size() > 1:
		Pings.start_recording(arguments[1])
	ending()
	print("the end")
	Pings.load_state(save)
	Pings.step(0.25)
	Pings.step(2.5)
	$Door.openness = 1.0
	_revise_a_trace()
	while Pings.emit_at(_with(Ping.new(), {delay = 9}), Vector3(0, 0, -900)):
		pass
	demolition()
	Pings.stop_recording()
	get_tree().quit()


func _revise_a_trace() -> void:
	var ears: PingListener3D = _add(
		PingListener3D.new(), "Scribe", {position = Vector3(0, 0, -800)}
	)
	var memory: PingMemory = _add(PingMemory.new(), "Notes", {}, ears)
	Pings.emit_at(Ping.new(), ears.position)
	Pings.step(0.25)
	memory.get_traces()[0].awareness = 0.25
	Pings.step(0.25)
