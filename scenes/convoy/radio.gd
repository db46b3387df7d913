extends PingGlobalEmitter
## Floods the notices queue, and then emits its own preset, which waits in another queue.

@export var reports := 300


func call_base() -> void:
	StoryPing.tell("The radio queues %d reports, then a deed." % reports)
	for number in reports:
		var notice := NoticePing.new()
		notice.text = "Radio report %d of %d" % [number + 1, reports]
		dispatch(notice)
	emit()
