extends Autoplay
## Lures the watchman, runs by the generator, shakes off the dog and hides from the squad.

@export var thief: Node2D
@export var walls: TileMapLayer

var _is_playing := false


func play() -> void:
	_is_playing = true
	StoryPing.tell("The thief creeps past the doorway.")
	await go(2, 19)
	StoryPing.tell("The thief runs behind the wall.")
	await go(2, 16.5)
	await go(2, 9, true)
	await tap(&"use")
	await wait(2.5)

	StoryPing.tell("The thief runs behind the mechanic.")
	await go(2, 7)
	await go(8, 7, true)
	await go(11.5, 5)
	await tap(&"use")
	StoryPing.tell("The thief runs again.")
	await go(11.5, 8, true)
	await go(14.3, 8)
	await tap(&"use")

	StoryPing.tell("The thief wades the stream.")
	await go(17, 7)
	await go(20, 3)
	await go(27, 3)
	await wait(5.5)

	StoryPing.tell("The thief slips in behind the patrols.")
	await go(27, 12)
	await go(31.5, 12)
	await go(31.5, 7.5)
	await go(36.5, 7.5)
	await wait(3.1)
	StoryPing.tell("The thief runs, then creeps into the office.")
	await go(42.5, 7.5, true)
	await go(42.5, 5.6)
	await tap(&"use")
	await wait(10.0)
	await go(45.5, 2.5)


func begin() -> void:
	_is_playing = false


## To a place in cells, or until the round ends.
func go(column: float, row: float, runs := false) -> void:
	var goal := Vector2(column, row) * Vector2(walls.tile_set.tile_size)
	if runs:
		Input.action_press(&"run")
	while thief.position.distance_to(goal) > 4.0 and _is_playing and not is_over:
		steer(thief.position.direction_to(goal))
		await get_tree().physics_frame
	steer(Vector2.ZERO)
	Input.action_release(&"run")
