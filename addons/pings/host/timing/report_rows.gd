@tool
extends RefCounted
## What the reports that have been emitted, sent or loaded since the last flush say.

const _Anchors := preload("../tables/anchors.gd")
const _Wire := preload("../../bridge/wire.gd")

const _AS_THEY_ARE: Array[StringName] = [
	&"last_position", &"velocity", &"awareness", &"sensed_time", &"told_time"
]

var waiting: Array[Dictionary] = []

var _anchors: _Anchors


func _init(anchors: _Anchors) -> void:
	_anchors = anchors


func add(report: PingReport, id: int) -> void:
	var row := {id = id, about = _anchors.anchor_of(report.about).id if report.about else 0}
	for field in _AS_THEY_ARE:
		row[field] = report.get(field)
	waiting.append(row)


func flush(wire: _Wire) -> void:
	wire.queue("DescribeReports", _Wire.to_columns(waiting))
	waiting.clear()
