@tool
extends HFlowContainer
## The bar under a viewport that has a heat map: its title, its colours and how far it has got.

signal closed

const _Cells := preload("cells.gd")
const _Constants := preload("../../protocol/constants.gd")

var progress := ProgressBar.new()
var off := Button.new()

var _title := Label.new()
var _trouble := Label.new()


func _init(title: String, is_sight: bool) -> void:
	var unit := EditorInterface.get_editor_scale()
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	add_theme_constant_override(&"h_separation", roundi(8 * unit))
	_title.text = title + ":"
	add_child(_title)
	var bands: Array = _Constants.SPOTTED_BANDS if is_sight else _Constants.HEARD_BANDS
	for band in bands.size():
		var pair := HBoxContainer.new()
		var swatch := ColorRect.new()
		swatch.color = _Cells.colour_of(band)
		swatch.custom_minimum_size = Vector2(14, 14) * unit
		swatch.size_flags_vertical = Control.SIZE_SHRINK_CENTER
		var label := Label.new()
		label.text = bands[band][0]
		pair.add_child(swatch)
		pair.add_child(label)
		add_child(pair)
	progress.max_value = 1.0
	progress.custom_minimum_size.x = 90 * unit
	progress.size_flags_vertical = Control.SIZE_SHRINK_CENTER
	add_child(progress)
	off.text = "Turn Off"
	off.pressed.connect(closed.emit, CONNECT_DEFERRED)
	add_child(off)
	_trouble.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_trouble.custom_minimum_size.x = 300 * unit
	_trouble.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	_trouble.modulate = EditorInterface.get_editor_theme().get_color(&"warning_color", &"Editor")
	add_child(_trouble)


## [param share] is from 0 to 1.
func show_state(share: float, trouble := "") -> void:
	progress.value = share
	progress.indeterminate = share == 0.0
	# It keeps its room, or the bar could lose a row and the view jump.
	progress.modulate.a = float(share < 1.0 and not trouble)
	_trouble.text = "No heat map: " + trouble
	_trouble.visible = trouble != ""
