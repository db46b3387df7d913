extends Node
## The root of the frozen scenes. It notes the signals that they connect to it.

var fired := []


func note(...arguments: Array) -> void:
	fired.append(arguments[-1])
