@tool
extends RefCounted
## The remote calls of components. A local one needs no engine, so the way is chosen here.

const _Checks := preload("../protocol/checks.gd")
const _Component := preload("../host/activation/component.gd")
const _Constants := preload("../protocol/constants.gd")
const _Facts := preload("facts.gd")
const _Host := preload("../host/host.gd")
const _Keys := preload("../saves/keys.gd")

const TO_SERVER := _Constants.TO_SERVER
const TO_CLIENTS := _Constants.TO_CLIENTS


## [param to] is one of the two constants, or a client's peer id.
static func send(own: _Component, to: int, method: StringName, arguments: Array) -> void:
	var trouble := "it must be in the tree, and on the main thread"
	if Thread.is_main_thread() and own.node.is_inside_tree():
		trouble = _route(own, to, method, arguments)
	if trouble:
		_Checks.fail("%s can't call %s remotely: %s." % [own.node.name, method, trouble])


## Runs a call from a peer. Returns why it was refused, or nothing.
static func answer(facts: _Facts, remote_call: Dictionary, sender: int) -> String:
	var method: StringName = remote_call.method
	var own := _Component.of(facts.node_at(remote_call.path))
	if not (own and own.remote_methods.has(method)):
		return "it calls a method that no component there allows"
	var is_owner := sender == own.node.get_multiplayer_authority()
	if [own.remote_methods[method][1], is_owner] not in facts.terms.allowed_calls:
		return "it may not call %s" % method
	return _run(own, method, remote_call.arguments, sender)


static func _route(own: _Component, to: int, method: StringName, arguments: Array) -> String:
	if not own.remote_methods.has(method):
		return "mark it with allow_remote, or in Python with @remote"
	var api := own.node.multiplayer
	var peer := api.multiplayer_peer
	if peer and peer.get_connection_status() == MultiplayerPeer.CONNECTION_DISCONNECTED:
		return "" if to == TO_CLIENTS else "the multiplayer peer is closed"
	var link: RefCounted = _Host.find().network if _Host.find() else null
	var server: int = link.node.get_multiplayer_authority() if link else 1
	var is_server := not api.has_multiplayer_peer() or api.get_unique_id() == server
	if to == TO_SERVER and is_server:
		return _run(own, method, arguments, server)
	if to != TO_SERVER and not is_server:
		return "only the server calls clients"
	var clients: Array = api.get_peers() if api.has_multiplayer_peer() else []
	var peers := [server] if to == TO_SERVER else [to] if to else clients
	return _queue(link, peers, own.node, method, arguments) if peers else ""


static func _queue(
	link: RefCounted, peers: Array, component: Node, method: StringName, arguments: Array
) -> String:
	if not link:
		return "the game has no PingNetwork"
	if not (link.follow_the_game() and peers[0] in component.multiplayer.get_peers()):
		return "peer %d is not connected" % peers[0]
	var trouble := _Keys.collect(arguments, {})
	if not trouble:
		link.connection.queue_call(peers, component, method, arguments)
	return trouble


static func _run(own: _Component, method: StringName, arguments: Array, sender: int) -> String:
	var component := own.node
	var callable: Callable = own.remote_methods[method][0]
	var outer: int = component.remote_caller
	component.remote_caller = sender
	var was_called := true
	if own.is_python and callable.is_custom():
		was_called = callable.call(arguments)
	elif _takes(component, method, arguments):
		# Through `map`, so that neither an error nor an await aborts the calls that follow.
		[0].map(callable.bindv(arguments).unbind(1))
	else:
		was_called = false
	if is_instance_valid(component):
		component.remote_caller = outer
	return "" if was_called else "%s doesn't take those arguments" % method


static func _takes(component: Node, method: StringName, arguments: Array) -> bool:
	for about: Dictionary in component.get_script().get_script_method_list():
		if about.name == method:
			var spare: int = about.args.size() - arguments.size()
			if spare < 0 or spare > about.default_args.size():
				return false
			for index in arguments.size():
				if not _Facts.fits(arguments[index], about.args[index].type):
					return false
			return true
	return false


## Says what keeps a callable from being called remotely, or nothing.
static func trouble_allowing(component: Node, callable: Callable) -> String:
	if callable.is_custom() or callable.get_object() != component:
		return "it must be one of the component's own methods"
	for about: Dictionary in component.get_script().get_script_method_list():
		for argument: Dictionary in about.args if about.name == callable.get_method() else []:
			if argument.type == TYPE_OBJECT or argument.hint_string:
				return "its argument %s must be no object and no typed container" % argument.name
	return ""
