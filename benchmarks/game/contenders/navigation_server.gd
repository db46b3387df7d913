extends "../contender.gd"
## One NavigationServer3D path query for each pair in range, and nothing else: it is told the pairs.
## A query asks for no metadata, and gives up at the sound's radius.

const MeshLevel := preload("../mesh_level.gd")

var _query := NavigationPathQueryParameters3D.new()
var _result := NavigationPathQueryResult3D.new()


func after_listeners() -> void:
	var level := MeshLevel.new(options)
	add_child(level)
	_query.map = level.region.get_navigation_map()
	_query.metadata_flags = NavigationPathQueryParameters3D.PATH_METADATA_INCLUDE_NONE
	_query.path_search_max_distance = ping_radii[0]
	NavigationServer3D.region_set_use_async_iterations(level.region.get_rid(), false)
	NavigationServer3D.map_set_use_async_iterations(_query.map, false)
	NavigationServer3D.map_force_update(_query.map)


func step() -> void:
	var pairs: PackedInt64Array = options.pairs[frame]
	for at in range(0, pairs.size(), 2):
		var ear := ears[pairs[at + 1]]
		_query.start_position = ping_places[pairs[at]]
		_query.target_position = ear.position
		NavigationServer3D.query_path(_query, _result)
		if _result.path:
			ear.heard += 1
