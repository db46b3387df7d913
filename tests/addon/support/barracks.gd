extends "res://tests/addon/support/level.gd"
## Builders for guards with minds. Each signal of a mind is noted in `heard`.

## A blast adds 0.3, up to 0.9. The stages are wary at 0.25 and angry at 0.8, each held for 2 s, and
## the decay is 0.1 a second.
var settings: PingMindSettings


func before_each() -> void:
	super()
	Pings.reset()
	start_level()
	settings = PingMindSettings.new()
	settings.senses = [sense(Blast, {gain = 0.3, cap = 0.9}), sense(PingReport, {gain = 0.5})]
	settings.stages = [stage(&"wary", 0.25), stage(&"angry", 0.8)]


func sense(type: Script, values: Dictionary) -> PingSense:
	return with(PingSense.new(), values.merged({type = type}))


func stage(title: StringName, from: float) -> PingStage:
	return with(PingStage.new(), {name = title, at = from, hold = 2.0})


func put_person(title: String, x := 0.0, parent := level) -> Node:
	return with(put("CharacterBody", at(x), parent), {name = title})


func give_ears(parent: Node) -> Node:
	return add(PingListener2D.new() if flat else PingListener3D.new(), {name = "Ears"}, parent)


func give_mind(parent: Node, values := {}) -> PingMind:
	var mind := PingMind.new()
	var who := str(parent.name)
	mind.stage_changed.connect(
		func(_trace, before, after): heard.append("%s %s>%s" % [who, before, after])
	)
	mind.noticed.connect(func(_trace): heard.append(who + " noticed"))
	mind.forgotten.connect(func(_trace): heard.append(who + " forgot"))
	return add(mind, values.merged({name = "Mind", settings = settings}), parent)


## A body with ears and a mind.
func put_guard(title := "Ann", x := 0.0) -> PingMind:
	var body := put_person(title, x)
	give_ears(body)
	return give_mind(body)


## Makes a noise that is as loud everywhere within 10 m, steps with no time passing, and returns the
## signals.
func bang(source: Node) -> Array:
	var values := {radius = 10.0 * (PIXELS if flat else 1.0), falloff = Ping.Falloff.CONSTANT}
	Pings.emit(with(Blast.new(), values), source)
	return step(0)


## The signals of some time, in steps of a tenth of a second.
func wait(seconds: float) -> Array:
	for _step in roundi(seconds * 10):
		Pings.step(0.1)
	return take_heard()
