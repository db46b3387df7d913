extends Node
## Tells the feed what its sentry makes of things.

const RANKS: Array[StringName] = [&"", &"suspicious", &"searching", &"alerted"]
const CAUSES := {
	"PingSight": "glimpses someone",
	"PingSound": "hears steps",
	"PingScent": "picks up a trail",
	"PingReport": "hears the alarm",
}

var _has_spread_out := false

@onready var _sentry: Sentry = owner


func _on_stage_changed(trace: PingMindTrace, before: StringName, after: StringName) -> void:
	if trace != _sentry.mind.strongest:
		return
	if RANKS.find(after) < RANKS.find(before):
		if after == &"suspicious":
			StoryPing.tell("%s gives up." % _sentry.name)
	elif after == &"searching":
		_has_spread_out = false
		var cause: String = CAUSES[trace.raised_by.keys()[0]]
		StoryPing.tell("%s %s." % [_sentry.name, cause], StoryPing.WARY)
	elif after == &"alerted":
		StoryPing.tell("%s spots the thief." % _sentry.name, StoryPing.BAD)


func _on_searched_on(_place: Vector2) -> void:
	if not _has_spread_out:
		_has_spread_out = true
		StoryPing.tell("%s finds nobody, and searches." % _sentry.name, StoryPing.WARY)
