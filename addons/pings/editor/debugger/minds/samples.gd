@tool
extends RefCounted
## One mind at one time after another, as pings_py/recordings/mind_watch.py has sampled it.
##
## Each sample holds until the next. A calm stretch has only one, with no traces. So has one in
## which the mind isn't there, and its `count` is -1.

const _Samples := preload("samples.gd")

## Past this many, the older half is thinned out.
const MOST := 20_000

var all: Array[Dictionary] = []
var times := PackedFloat64Array()


func add(sample: Dictionary) -> void:
	# Loading a save sets the clock back, and a chart can hold only one past.
	_keep(times.bsearch(sample.time))
	all.append(sample)
	times.append(sample.time)
	if all.size() > MOST:
		_thin_out()


## These, as far as they go before the first of the others, and then those.
func followed_by(later: _Samples) -> _Samples:
	var both := _Samples.new()
	var count := times.bsearch(later.times[0]) if later.times else times.size()
	both.all = all.slice(0, count) + later.all
	both.times = times.slice(0, count) + later.times
	return both


## Of the one that holds at a time, or -1.
func index_at(time: float) -> int:
	return times.bsearch(time, false) - 1


## The strongest trace has the highest.
static func stage_of(sample: Dictionary) -> String:
	return sample.traces[0].stage if sample.traces else ""


func _keep(count: int) -> void:
	all.resize(count)
	times.resize(count)


func _thin_out() -> void:
	var before := all.duplicate()
	_keep(0)
	for index in before.size():
		var is_spare := index % 2 == 1 and 2 * index < before.size()
		# Without its calm sample, an alert would seem to last until the next.
		if not (is_spare and (before[index].traces or all[-1].traces.is_empty())):
			all.append(before[index])
			times.append(before[index].time)
