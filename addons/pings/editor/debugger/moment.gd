@tool
extends RefCounted
## Draws the pings of the chosen moment in the editor's viewports.

const _Ledger := preload("ping_log.gd")
const _Palette := preload("../../debug/palette.gd")
const _Stage := preload("../stage.gd")

## A pulse belongs to a moment for this long.
const SECONDS := 0.5
const MOST_PINGS := 200
const _MOST_LINES := 1000


## [param marks] has the most important first.
static func draw(stage: _Stage, ledger: _Ledger, marks: Array[_Ledger._Mark]) -> void:
	stage.clear()
	for mark in marks:
		var record: _Ledger._Record = ledger.records.get(mark.ping)
		if not (record and record.is_placed):
			continue
		var painter := stage.painter(record.is_2d)
		var colour := _Palette.of_type(record.type)
		painter.add_sphere(mark.position, mark.radius, colour)
		if painter.labels.size() < 20:
			painter.add_label(record.title(), mark.position, colour)
		for span in mark.spans:
			var rows: Dictionary = span[0]
			for row in range(span[1], mini(span[2], span[1] + _MOST_LINES - painter.line_count)):
				if rows.placed[row]:
					var answered := _Palette.of_outcome(rows.outcome[row])
					painter.add_line(mark.position, rows.position[row], answered)
