extends "../contender.gd"
## Listeners are areas, and each ping is one query of the physics server.

const _LAYER := 2
# The server's test is approximate, so the query is a little wide and the script has the last word.
const _SLACK := 0.01
const _MOST_HITS := 64

var _query := PhysicsShapeQueryParameters3D.new()
var _listener_shape := SphereShape3D.new()


func before_listeners() -> void:
	_listener_shape.radius = listener_radii[0]
	var sphere := SphereShape3D.new()
	sphere.radius = ping_radii[0] + _SLACK
	_query.shape = sphere
	_query.collision_mask = _LAYER
	_query.collide_with_areas = true
	_query.collide_with_bodies = false


func make_listener(_index: int) -> Node3D:
	var area := Area3D.new()
	area.collision_layer = _LAYER
	area.collision_mask = 0
	area.monitoring = false
	area.shape_owner_add_shape(area.create_shape_owner(area), _listener_shape)
	return make_ear(area)


func move(step_number: int) -> void:
	super(step_number)
	# The server would otherwise learn of the moves only after this tick.
	for ear in ears:
		ear.force_update_transform()


func step() -> void:
	var space := ears[0].get_world_3d().direct_space_state
	for index in ping_places.size():
		var centre := ping_places[index]
		var ping := Ear.PlainFootstep.new()
		ping.radius = ping_radii[index]
		ping.loudness = index + 1
		ping.position = centre
		var reach := ping.radius + listener_radii[0]
		var reach_squared := reach * reach
		_query.transform = Transform3D(Basis.IDENTITY, centre)
		for hit in space.intersect_shape(_query, _MOST_HITS):
			var ear: Ear = hit["collider"]
			var squared := centre.distance_squared_to(ear.global_position)
			if squared <= reach_squared:
				ear.hear(ping, 1.0 - sqrt(squared) / reach)
