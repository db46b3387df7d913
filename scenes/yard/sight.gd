extends PingMemory
## A guard chases whom it has noticed, searches where it last saw them, and gives up on forgetting.

const GRABBING_DISTANCE := 1.7
const OUT_OF_SIGHT_SECONDS := 0.5

@export var guard: Guard

var _quarry: PingTrace
var _is_in_sight := false


func _ready() -> void:
	noticed.connect(_on_noticed)
	forgotten.connect(_on_forgotten)


func _update_slot(_slot: int, _delta: float) -> void:
	var was_in_sight := _is_in_sight
	_is_in_sight = _quarry.age < OUT_OF_SIGHT_SECONDS
	if _is_in_sight and guard.global_position.distance_to(_quarry.position) < GRABBING_DISTANCE:
		StoryPing.tell("%s catches the player, who must start again." % guard.title, StoryPing.BAD)
		_quarry.source.owner.start_again()
		clear()
		_on_forgotten(_quarry)
	elif _is_in_sight:
		guard.chase(_quarry.position)
	elif was_in_sight:
		StoryPing.tell("%s searches where the player was last." % guard.title, StoryPing.WARY)
		guard.search()


func _on_noticed(trace: PingTrace) -> void:
	StoryPing.tell("%s spots the player." % guard.title, StoryPing.BAD)
	_quarry = trace
	set_update(0, Condition.ALWAYS)


func _on_forgotten(_trace: PingTrace) -> void:
	set_update(0, Condition.NEVER)
	guard.give_up()
