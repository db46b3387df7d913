extends Node3D
## One attempt: it is won at the gate with the strongbox, and lost at a guard's touch.

var is_over := false

var _has_strongbox := false
var _was_noticed := false
var _was_spotted := false


func _ready() -> void:
	for watcher in $Guards.get_children():
		watcher.get_node("Mind").stage_changed.connect(_on_stage_changed)


func _on_stage_changed(trace: PingMindTrace, _before: StringName, after: StringName) -> void:
	if trace.source == $Player:
		_was_noticed = true
		_was_spotted = _was_spotted or after == &"alerted"


func _on_strongbox_taken() -> void:
	_has_strongbox = true
	$Hud.show_goal("It is heavy. Get out by the gate.")
	%Exit.show()
	StoryPing.tell("Player has the strongbox.", StoryPing.GOOD)


func _on_exit_body_entered(body: Node3D) -> void:
	if body is Thief and _has_strongbox:
		var how := "by a whisker" if _was_spotted else "quietly" if _was_noticed else "unseen"
		_end("Player gets away %s!" % how, StoryPing.GOOD)


func _on_player_caught(by: Node) -> void:
	_end("%s catches the player." % by.name.capitalize(), StoryPing.BAD)


func _end(verdict: String, tint: Color) -> void:
	if is_over:
		return
	is_over = true
	StoryPing.tell(verdict, tint)
	$Hud.show_ending(verdict, tint)
	for actors: Node in [$Player, $Guards]:
		actors.set_deferred(&"process_mode", PROCESS_MODE_DISABLED)
