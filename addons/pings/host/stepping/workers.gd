@tool
extends RefCounted
## Runs threaded handlers on the WorkerThreadPool, or on the web at once.

const _Handler := preload("../planning/handler.gd")

## The running tasks' ids, each with the node that must outlive it, or null.
var tasks: Dictionary[int, Variant] = {}

var _is_web := OS.has_feature("web")


func start(handler: _Handler, ping: Ping, locality: PingLocality) -> void:
	if _is_web:
		_run(handler.callable, ping, locality, null)
		return
	var object := handler.callable.get_object()
	var node := object as Node
	# The extra argument keeps a reference-counted object alive until the task is done.
	var work := _run.bind(handler.callable, ping, locality, object as RefCounted)
	tasks[WorkerThreadPool.add_task(work, false, "Pings responder")] = node
	if node and not node.tree_exiting.is_connected(_wait_for.bind(node)):
		node.tree_exiting.connect(_wait_for.bind(node))


## Every task must be waited for once, or the pool never lets go of it.
func reap() -> void:
	tasks.keys().filter(WorkerThreadPool.is_task_completed).map(_finish)


func wait() -> void:
	tasks.keys().map(_finish)


static func _run(
	callable: Callable, ping: Ping, locality: PingLocality, _keep_alive: RefCounted
) -> void:
	if callable.is_valid():
		[ping].map(callable.bind(locality))  # Unlike callv, this logs a wrong signature.


func _wait_for(node: Node) -> void:
	for task: int in tasks.keys():
		if is_same(tasks[task], node):
			_finish(task)


func _finish(task: int) -> void:
	tasks.erase(task)
	WorkerThreadPool.wait_for_task_completion(task)
