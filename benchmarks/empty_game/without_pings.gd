extends "reporter.gd"


# The first physics tick is when Pings would deliver.
func _physics_process(_delta: float) -> void:
	report()
