extends Badge
## Says what a mind has come to believe, over its owner's head and in the event feed.

const CAUSES := {
	"PingSight": "sees something",
	"NoisePing": "hears footsteps",
	"SmashPing": "hears a bottle",
	"GunPing": "hears a gun",
}

@export var mind: PingMind
## What is said on reaching each stage.
@export var words: Dictionary[StringName, String] = {
	&"": "Just the wind.",
	&"suspicious": "Hm?",
	&"searching": "Who's there?",
	&"alerted": "Thief! Over here!",
}


func _on_stage_changed(trace: PingMindTrace, before: StringName, after: StringName) -> void:
	# Not for a stage that he leaps over, for a lesser worry, or once the game is over.
	if after != mind.stage or not can_process():
		return
	if not after:
		_say(after, "gives up", StoryPing.PLAIN)
	elif after == &"alerted":  # Only sight goes that far.
		_say(after, "spots the player and raises the alarm", StoryPing.BAD)
	elif before == &"alerted":
		_say(after, "has lost the player", StoryPing.WARY)
	elif before != &"searching":
		_say(after, "%s and is %s" % [_cause(trace), after], StoryPing.WARY)


func _cause(trace: PingMindTrace) -> String:
	if trace.told_by:
		return "is told by %s" % trace.told_by.name.capitalize()
	for type: String in trace.raised_by:
		if type in CAUSES:
			return CAUSES[type]
	return "finds a gun"


func _say(stage: StringName, deed: String, tint: Color) -> void:
	pop(words.get(stage, ""), tint, 2.0)
	StoryPing.tell("%s %s." % [owner.name.capitalize(), deed], tint)
