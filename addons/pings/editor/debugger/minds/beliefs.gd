@tool
extends RichTextLabel
## What one mind believes at one time, in words.

const _Chart := preload("chart.gd")
const _Palette := preload("../../../debug/palette.gd")
const _Samples := preload("samples.gd")

var _shown := []


func _init() -> void:
	selection_enabled = true


func say(words: String) -> void:
	if _begin([words]):
		add_text(words)


func show_sample(who: String, sample: Dictionary) -> void:
	if not _begin([who, sample]):
		return
	var stage := _Samples.stage_of(sample)
	push_bold()
	add_text("%s: %s" % [who, stage if stage else "calm"])
	pop()
	for trace: Dictionary in sample.traces:
		_add_trace(trace)
	if sample.count > sample.traces.size():
		add_text("\nAnd %d weaker traces." % (sample.count - sample.traces.size()))


static func percent(awareness: float) -> String:
	var whole := floori(100 * awareness + 1e-6)
	return "%d%%" % whole if whole or not awareness else "<1%"


# Writing the same again would drop the user's selection.
func _begin(content: Array) -> bool:
	if content == _shown:
		return false
	_shown = content
	clear()
	return true


func _add_trace(trace: Dictionary) -> void:
	newline()
	_add_dot(_Chart.colour_of(trace))
	var level := ("%s %s" % [percent(trace.awareness), trace.stage]).strip_edges()
	add_text("%s: %s, %s" % [trace.source, level, trace.course])
	push_indent(1)
	add_text("Raised by" if trace.raised_by else "Raised by nothing yet")
	for cause: String in trace.raised_by:
		add_text(" ")
		_add_dot(_Palette.of_type(cause))
		add_text("%s\u00a0%s" % [cause, percent(trace.raised_by[cause])])
	if trace.told_by:
		add_text("\nTold by " + trace.told_by)
	add_text("\nLast known at %s, %.1f s ago" % [trace.place, trace.age])
	pop()


func _add_dot(colour: Color) -> void:
	push_color(colour)
	add_text("●\u00a0")
	pop()
