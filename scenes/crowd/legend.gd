extends VBoxContainer
## Counts the guards by the reason for which they are awake.

const Crowd := preload("crowd.gd")
const WORDS: Dictionary[Crowd.Reason, String] = {
	Crowd.Reason.ASLEEP: "asleep",
	Crowd.Reason.VISIBLE: "visible",
	Crowd.Reason.IN_RANGE: "in range",
	Crowd.Reason.PING: "woken by a shot",
}

@export var crowd: Crowd


func _ready() -> void:
	for reason in WORDS:
		var label := Label.new()
		label.self_modulate = Crowd.COLOURS[reason].lightened(0.4 * int(not reason))
		add_child(label)


func _process(_delta: float) -> void:
	var lines := tally()
	for index in lines.size():
		get_child(index).text = lines[index]


func tally() -> Array:
	return WORDS.keys().map(
		func(reason: Crowd.Reason) -> String: return "%d %s" % [crowd.counts[reason], WORDS[reason]]
	)
