@tool
extends RefCounted
## A thread that minds a child process, so that the game can wait for it with plain blocking reads.
##
## It prints the child's stderr, which stalls the child when full, and kills the child when a wait
## takes too long, which ends the read.

const _IDLE_MSEC := 10
const _LONGEST_LINE := 1 << 16
const _NEWLINE := 10

## Counts up at the start and at the end of each wait, so it is odd during one.
var turn := 0
## The seconds that one wait may take; 0 for no limit.
var timeout := 0.0
## Whether the child was killed for taking too long.
var timed_out := false

var _pid: int
var _errors: FileAccess
var _unfinished_line := PackedByteArray()
var _has_ended := false
var _should_stop := false
var _process_lock := Mutex.new()
var _thread := Thread.new()


func _init(pid: int, errors: FileAccess) -> void:
	_pid = pid
	_errors = errors
	_thread.start(_watch)


func is_child_running() -> bool:
	_process_lock.lock()
	_has_ended = _has_ended or not OS.is_process_running(_pid)
	_process_lock.unlock()
	return not _has_ended


## Kills the child if it still runs, prints its last words and ends the thread. Call it once.
func stop() -> void:
	_kill()
	_should_stop = true
	_thread.wait_to_finish()
	_relay_errors()
	if _unfinished_line:
		printerr(_unfinished_line.get_string_from_utf8())
	_errors.close()


func _watch() -> void:
	var watched_turn := turn
	var waited_msec := 0
	var pause_msec := 1
	while not _should_stop:
		var before := Time.get_ticks_msec()
		pause_msec = 1 if _relay_errors() else mini(pause_msec * 2, _IDLE_MSEC)
		OS.delay_msec(pause_msec)
		if turn != watched_turn or turn % 2 == 0:
			watched_turn = turn
			waited_msec = 0
			continue
		# A long gap means that Godot itself was suspended, which is not the child's fault.
		waited_msec += mini(Time.get_ticks_msec() - before, _IDLE_MSEC * 10)
		if timeout > 0.0 and waited_msec > timeout * 1000.0:
			timed_out = true
			_kill()


## Prints the whole lines that have arrived, and returns whether anything had.
func _relay_errors() -> bool:
	var waiting := _errors.get_length()
	if waiting <= 0:
		return false
	var text := _unfinished_line + _errors.get_buffer(waiting)
	var end := text.rfind(_NEWLINE)
	if end < 0 and text.size() > _LONGEST_LINE:
		end = text.size()
	if end >= 0:
		printerr(text.slice(0, end).get_string_from_utf8().replace("\r\n", "\n").trim_suffix("\r"))
	_unfinished_line = text.slice(end + 1)
	return true


# Under the lock, because a process id may belong to someone else once the child has been reaped.
func _kill() -> void:
	_process_lock.lock()
	if is_child_running():
		OS.kill(_pid)
		_has_ended = true
	_process_lock.unlock()
