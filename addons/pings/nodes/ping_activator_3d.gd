@tool
@icon("../icons/ping_activator_3d.svg")
class_name PingActivator3D
extends VisibleOnScreenNotifier3D
## Wakes its parent when that is needed, and lets it sleep otherwise.
##
## The parent is awake while an update slot of a [PingComponent] below it votes, or a ping has woken
## it; with no slot in use, while its AI is active. It is visible while this node's bounds are on
## the screen, and for a timeout after; and in range inside the region of a [PingObserver3D].
## A sleeping object's listeners still hear.

## The object has woken, whatever the AI mode.
signal activated
## The object has fallen asleep, whatever the AI mode.
signal deactivated
## The object's AI has been activated or deactivated.
signal ai_changed(active: bool)
## [member reason] has changed.
signal reason_changed

## When the AI is active. Being woken by a ping counts as being in range.
enum AiMode { NEVER, ALWAYS, VISIBLE_OR_IN_RANGE }
## The main reason why an object is awake.
enum WakeReason { ASLEEP, ALWAYS, VISIBLE, IN_RANGE, PING }

const _Activator := preload("../host/activation/activator.gd")
const _Checks := preload("../protocol/checks.gd")

## When the AI is active.
@export var ai_mode := AiMode.VISIBLE_OR_IN_RANGE:
	set(value):
		if _Checks.whole("ai_mode", value, 0, AiMode.VISIBLE_OR_IN_RANGE):
			ai_mode = value
			_activator.changed()
## Disables the parent's process mode while it sleeps. That also takes its bodies out of physics,
## unless their disable mode says otherwise. A parent that the game has disabled, or has hidden in
## its sleep, counts as pooled: it stays off, and its components aren't ticked.
@export var switches_parent := true:
	set(value):
		switches_parent = value
		_activator.switch_parent()
## Promises that it doesn't move, so that its position is read only once.
@export var is_static := false:
	set(value):
		is_static = value
		_activator.changed()

## Whether the object is awake, as of the last step.
var active: bool:
	get:
		return _activator.reason != WakeReason.ASLEEP
	set(_value):
		_Checks.read_only("active")
## Whether its AI is active, as of the last step.
var ai_active: bool:
	get:
		return _activator.is_ai_active
	set(_value):
		_Checks.read_only("ai_active")
## The main reason why it is awake.
var reason: PingActivator3D.WakeReason:
	get:
		return _activator.reason as PingActivator3D.WakeReason
	set(_value):
		_Checks.read_only("reason")

var _activator := _Activator.new(self)


func _notification(what: int) -> void:
	_activator.notify(what)


## Says why the object is awake or asleep: the rules, the slots and their votes.
func why() -> String:
	return _activator.why()
