extends Ping
## A save names this, but the game never uses it.


static func _static_init() -> void:
	OS.set_environment("PINGS_TEST_TRAP", "sprung")
