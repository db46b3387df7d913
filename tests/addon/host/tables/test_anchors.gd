extends "../../support/stage.gd"
## Anchors are made as rows need them, and go with their objects.


func test_the_row_of_an_ancestor_is_sent_once() -> void:
	add_ears("ears", Vector3.ZERO, add_spot())
	check_eq(blast(), ["ears"])
	Pings._host.anchors.sweep()
	check(not Pings._host.anchors.is_due)


func test_an_ancestor_that_is_freed_outside_the_tree_is_noticed() -> void:
	var crate := Node3D.new()
	var crate_id := crate.get_instance_id()
	var radio: Node = add(Node3D.new(), {}, crate)
	Pings.emit_at(Ping.new(), Vector3.ZERO, radio)
	step()
	check(Pings._host.anchors.by_object.has(crate_id))
	crate.free()
	step()
	check(not Pings._host.anchors.by_object.has(crate_id))
