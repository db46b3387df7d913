extends PingListener3D
## Raises the alarm, whether it hears it or a squad mate forwards it.

## A squad mate has passed the alarm on to it.
signal warned


func _ready() -> void:
	$Name.text = name


func _on_alarm_pinged(_alarm: AlarmPing, locality: PingLocality) -> void:
	$Badge.pop("!", StoryPing.WARY, 4.0)
	if locality.forwarded_by:
		var names := [locality.forwarded_by.name, name]
		StoryPing.tell("The %s passes the alarm to the %s." % names, StoryPing.WARY)
		warned.emit()
	else:
		StoryPing.tell("The %s hears the alarm." % name, StoryPing.WARY)
