extends StaticBody2D
## A sliding door, two cells wide. Pings follows its collider, so only the walk map has to be told.

@export var walk_map: WalkMap
@export var starts_open := true

var is_open: bool:
	set(value):
		is_open = value
		$Shape.disabled = is_open
		for half: float in [-16.0, 16.0]:
			walk_map.set_shut(to_global(Vector2(half, 0.0)), not is_open)


func _ready() -> void:
	$Handle.on(HandPing, _on_hand)
	begin()


func _process(delta: float) -> void:
	for leaf: Node2D in [$Left, $Right]:
		leaf.scale.x = move_toward(leaf.scale.x, 0.15 if is_open else 1.0, delta * 7.0)


func begin() -> void:
	is_open = starts_open


func _on_hand(_hand: HandPing, _locality: PingLocality) -> void:
	is_open = not is_open
	StoryPing.tell("The door opens." if is_open else "The door shuts.")
