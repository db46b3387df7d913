extends PanelContainer
## Sets the budget of the quests and notices queues, and shows how many pulses wait in each.

const MAX_BUDGET := 8

@export_range(0, MAX_BUDGET) var budget := 1

@onready var _rows: Dictionary[StringName, Control] = {&"quests": %Quests, &"notices": %Notices}


func _ready() -> void:
	_apply(budget)


func _exit_tree() -> void:
	for category in _rows:
		Pings.set_budget(-1, category)


func _physics_process(_delta: float) -> void:
	var queues: Dictionary = Pings.get_stats().get("categories", {})
	for category in _rows:
		var depth: int = queues.get(category, {}).get("depth", 0)
		_rows[category].get_node(^"Bar").value = depth
		_rows[category].get_node(^"Depth").text = "%d waiting" % depth


func change_budget(by: int) -> void:
	_apply(clampi(budget + by, 0, MAX_BUDGET))
	StoryPing.tell("The budget is %d a step." % budget)


func _apply(pulses: int) -> void:
	budget = pulses
	%Budget.text = "%d a step, each queue" % budget
	for category in _rows:
		Pings.set_budget(budget, category)
