extends PingComponent
## A GDScript component that lives on every peer.

signal called(words: Array)


func _ready() -> void:
	allow_remote(jump, Callers.OWNER)
	allow_remote(kick)


func jump(height: float) -> void:
	called.emit(["jump", height, remote_caller])


func kick(text: String) -> void:
	called.emit(["kick", text, remote_caller])


func secret() -> void:
	called.emit(["secret"])
