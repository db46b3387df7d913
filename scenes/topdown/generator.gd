extends Node2D
## While it runs, its PingNoise2D hides footsteps from whoever stands near.

@onready var _noise: PingNoise2D = $Noise


func _ready() -> void:
	$Switch.on(HandPing, _on_hand)


func _process(_delta: float) -> void:
	$Look.offset.y = sin(Pings.time * 50.0) if _noise.enabled else 0.0
	$Switch/Look.flip_v = not _noise.enabled
	queue_redraw()


func _draw() -> void:
	for ring in 4 if _noise.enabled else 0:
		var share := fmod(Pings.time * 0.3 + ring / 4.0, 1.0)
		var tint := Color(1.0, 0.7, 0.3, (1.0 - share) * 0.4)
		draw_circle(Vector2.ZERO, _noise.radius * share, tint, false, 3.0, true)


func begin() -> void:
	_noise.enabled = true


func _on_hand(_hand: HandPing, _locality: PingLocality) -> void:
	_noise.enabled = not _noise.enabled
	StoryPing.tell("The generator starts." if _noise.enabled else "The generator stops.")
