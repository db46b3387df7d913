extends "res://tests/addon/support/stage.gd"

const PingTypes := preload("res://addons/pings/host/tables/ping_types.gd")
const Spells := preload("spells.gd")
const Mend = Spells.Heal


class Heal:
	extends Ping

	@export var herbs := 1


func test_an_inner_class_goes_by_where_it_is_declared_and_by_no_alias() -> void:
	var types := [Mend, Spells.Heal.Slowly, Heal]
	check_eq(
		types.map(PingTypes.key_of),
		[
			"res://tests/addon/saves/spells.gd:Heal",
			"res://tests/addon/saves/spells.gd:Heal:Slowly",
			"res://tests/addon/saves/test_types.gd:Heal"
		]
	)
	check_eq(_loaded_as(types), [[], types])


func test_a_type_that_is_loaded_need_not_have_been_used() -> void:
	var keys := ["res://tests/addon/saves/spells.gd:Burn", "res://tests/addon/support/stomp.gd"]
	check_eq(_loaded_as([Ping, Ping], keys), [[], [Spells.Burn, Stomp]])


func test_the_bare_names_of_format_1_are_told_apart_by_their_fields() -> void:
	var types := [Mend, Heal, Mend, Spells.Burn]
	check_eq(_loaded_as(types, ["Heal", "Heal", "Cure", "Burn"]), [[], types])
	check_eq(_loaded_as(types, types.map(func(_type): return PingTypes.UNNAMED)), [[], types])


func test_a_name_that_fits_two_types_equally_is_reported() -> void:
	Pings.emit(Mend.new())
	Pings.emit(Heal.new())
	check_eq(_loaded_as([Ping], ["Heal"]), [["Heal"], []])


func test_a_python_type_is_found_in_a_file_that_is_only_imported() -> void:
	var file := "res://tests/formats/saves/traps.py"
	add(PingPythonComponent.new(), {file = file}, add_ears("Ann"))
	var loaded := _loaded_as([Ping, Ping], [file + ":Fumes", "Sparks"])
	var types := ["Fumes", "Sparks"].map(func(type): return Pings.get_python_type(file, type))
	check_eq(loaded, [[], types])


# Saves a ping of each type, under these keys if any. Gives what is missing, and the loaded types.
func _loaded_as(types: Array, keys := []) -> Array:
	Pings.clear()
	types.map(func(type): Pings.emit(type.new()))
	var save := Pings.save_state()
	for index in keys.size():
		save.pings[index].type = keys[index]
	return [Pings.load_state(save), Pings.get_live().map(func(ping): return ping.get_script())]
