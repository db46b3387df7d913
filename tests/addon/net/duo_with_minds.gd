extends "duo.gd"
## Adds an act in which the guest's copy of a guard shows what the host's believes.

var _stages := []


func _acts() -> Array:
	var acts := super()
	acts.insert(acts.find(_networks), _minds)
	return acts


func _minds() -> void:
	load_post()
	$Post/Mind.raise_awareness($Level/Player, 0.6)
	await _guest("load_post")
	await _see_minds("the guest's post came late")
	await _guest("make_a_noise")
	await _see_minds("a noise at the guest's")
	$Post/Mind.clear()
	$Post/Mind.raise_awareness($Level/Player, 0.125)
	$Post/Mind.raise_awareness($Level/Guard, 1.0)
	await _see_minds("alerted")
	$Post/Mind.lower_awareness($Level/Player, 0.0625)
	await _see_minds("lowered within a stage")
	await _guest("load_network")
	await _see_minds("guest's network reloaded, with minds")
	load_post()
	await _see_minds("host's post reloaded")
	$Post/Mind.raise_awareness($Level/Player, 0.25)
	await _see_minds("suspicious")
	$Post.free()
	load_network()
	load_post()
	await _see_minds("host's network reloaded, with minds")


## A guard with the addon's ready settings, but who stays as he is.
func load_post() -> void:
	if has_node("Post"):
		$Post.free()
	var post: Node3D = _add(Node3D.new(), "Post")
	_add(PingListener3D.new(), "Ears", post)
	var mind: PingMind = _add(PingMind.new(), "Mind", post)
	mind.settings = load("res://addons/pings/minds/guard.tres")
	mind.settings.decay = 0.0
	mind.stage_changed.connect(
		func(trace, _before, after): _stages.append("%s %s" % [trace.source.name, after])
	)


func make_a_noise() -> void:
	Pings.emit(PingSound.new(), $Level/Guard)


func beliefs() -> Array:
	await get_tree().create_timer(0.35).timeout
	var mind: PingMind = $Post/Mind
	var traces := mind.get_traces().map(func(each): return [each.source.name, each.awareness])
	return [mind.stage, mind.awareness, traces, _take(_stages)]


func _see_minds(moment: String) -> void:
	_note(moment, await _guest("beliefs"))
