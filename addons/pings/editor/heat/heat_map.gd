@tool
extends Node
## One heat map on the edited scene, for as long as this is in the tree. It follows each edit.

const _Cells := preload("cells.gd")
const _EditorEngine := preload("../editor_engine.gd")
const _Legend := preload("legend.gd")
const _Subject := preload("subject.gd")
const _Survey := preload("survey.gd")

const _USEC_A_FRAME := 10_000
# An edit often comes with more, as when a slider is dragged.
const _CALM_MSEC := 300

var subject: _Subject
var legend: _Legend
var cells: _Cells

var _plugin: EditorPlugin
var _engine: _EditorEngine
var _cell: float
var _survey: _Survey
var _nodes: Dictionary[Node, bool] = {}
# When to start again, or -1.
var _due := 0


func _init(plugin: EditorPlugin, engine: _EditorEngine, of: _Subject, cell: float) -> void:
	_plugin = plugin
	_engine = engine
	subject = of
	_cell = cell


func _enter_tree() -> void:
	legend = _Legend.new(subject.title(), subject.is_sight)
	legend.closed.connect(queue_free)
	_plugin.add_control_to_container(_container(), legend)
	cells = _Cells.new(subject.is_2d)
	var viewport := EditorInterface.get_editor_viewport_3d()
	viewport = EditorInterface.get_editor_viewport_2d() if subject.is_2d else viewport
	viewport.add_child(cells, false, Node.INTERNAL_MODE_BACK)
	_plugin.scene_changed.connect(queue_free.unbind(1))
	EditorInterface.get_editor_undo_redo().version_changed.connect(_go_stale)
	EditorInterface.get_editor_undo_redo().history_changed.connect(_go_stale)
	get_tree().node_removed.connect(_on_node_removed)
	_go_stale()


func _exit_tree() -> void:
	get_tree().node_removed.disconnect(_on_node_removed)
	_stop()
	if is_instance_valid(legend):
		_plugin.remove_control_from_container(_container(), legend)
		legend.queue_free()
	if is_instance_valid(cells):
		cells.queue_free()


func _process(_delta: float) -> void:
	if _due < 0:
		_survey.work(Time.get_ticks_usec() + _USEC_A_FRAME)
		legend.show_state(_survey.progress, _survey.trouble)
		if not _survey.question:
			cells.visible = not _survey.trouble
			_stop()
	elif Time.get_ticks_msec() >= _due and not (_survey and _survey.question.is_on_the_wire()):
		_start()


func _start() -> void:
	_stop()
	if not subject.is_there():
		queue_free()
		return
	var wire := _engine.wire()
	if not wire:
		legend.show_state(0.0, _EditorEngine.absence())
		return
	var root := EditorInterface.get_edited_scene_root()
	var nodes: Array[Node] = [root]
	nodes.append_array(root.find_children("*", "", true, false))
	for node in nodes:
		_nodes[node] = true
	_survey = _Survey.new(wire, nodes, subject, _cell)
	_survey.laid_out.connect(cells.lay_out)
	_survey.surveyed.connect(cells.paint)
	_due = -1
	set_process(true)


func _stop() -> void:
	set_process(false)
	_nodes.clear()
	if _survey:
		_survey.close()
		_survey = null


func _go_stale() -> void:
	_due = Time.get_ticks_msec() + _CALM_MSEC
	legend.show_state(0.0)
	set_process(true)


# A tool script may free what the survey has yet to cast a ray for.
func _on_node_removed(node: Node) -> void:
	if _nodes.has(node):
		_go_stale()


func _container() -> EditorPlugin.CustomControlContainer:
	if subject.is_2d:
		return EditorPlugin.CONTAINER_CANVAS_EDITOR_BOTTOM
	return EditorPlugin.CONTAINER_SPATIAL_EDITOR_BOTTOM
