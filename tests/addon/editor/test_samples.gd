extends "res://tests/harness/suite.gd"
## What the tab keeps of one mind's past.

const Samples := preload("res://addons/pings/editor/debugger/minds/samples.gd")


func samples_at(times: Array, is_calm := func(_time: float) -> bool: return false) -> Samples:
	var samples := Samples.new()
	for time: float in times:
		samples.add({time = time, traces = [] if is_calm.call(time) else [{}]})
	return samples


func test_the_present_takes_over_from_the_recording_and_a_load_drops_what_came_later() -> void:
	var present := samples_at([5, 6, 7, 2.5, 3])
	check_eq(present.times, [2.5, 3.0])
	var both := samples_at([1, 2, 3, 4]).followed_by(present)
	check_eq([both.times, both.index_at(0.5), both.index_at(2.7)], [[1.0, 2.0, 2.5, 3.0], -1, 2])


func test_a_long_run_is_thinned_out_and_keeps_its_start_and_the_end_of_each_alert() -> void:
	var is_calm := func(time: float) -> bool: return int(time) % 100 == 99
	var samples := samples_at(range(2 * Samples.MOST), is_calm)
	check(samples.all.size() <= Samples.MOST)
	check_eq([samples.times[0], samples.times[-2]], [0.0, 2.0 * Samples.MOST - 2])
	for time in range(99, 2 * Samples.MOST, 100):
		check_eq(samples.all[samples.index_at(time)].traces, [])
