extends Autoplay
## Runs past concrete, runs past a paper screen, is seen and hides.

@export var thief: Node2D

@onready var _start := thief.position


func play() -> void:
	StoryPing.tell("The thief runs along the concrete.")
	await _go(Vector2(420, 560), true)
	StoryPing.tell("The thief runs along the paper screen.")
	await _go(Vector2(900, 560), true)
	await wait(3.5)
	StoryPing.tell("The thief walks into the open.")
	await _go(Vector2(1090, 560))
	await _go(Vector2(1090, 400))
	await wait(1.5)
	StoryPing.tell("The thief hides.")
	await _go(Vector2(1090, 570))
	await _go(_start)


func _go(goal: Vector2, runs := false) -> void:
	if runs:
		Input.action_press(&"run")
	while thief.position.distance_to(goal) > 5.0 and not is_over:
		steer(thief.position.direction_to(goal))
		await get_tree().physics_frame
	steer(Vector2.ZERO)
	Input.action_release(&"run")
	await wait(0.1)
