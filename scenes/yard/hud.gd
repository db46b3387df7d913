extends CanvasLayer
## The goal, the light gem, what the use key would do, and the ending.

const DARK := Color("1c2447")
const BRIGHT := Color("ffe9a0")

@export var player: Thief


func show_goal(goal: String) -> void:
	%Goal.text = goal


func show_ending(verdict: String, tint: Color) -> void:
	%Verdict.text = verdict
	%Verdict.modulate = tint
	$Ending.show()


func _on_tick() -> void:
	_show_light(player.get_node("Figure/Visible"))
	_show_prompt(player.get_node("WantsUse").ping)


## The gem has the mean light on the points by which the player is seen.
func _show_light(body: PingVisible3D) -> void:
	var light := 0.0
	for point in body.points:
		light += Pings.light_at(body.to_global(point), player) / body.points.size()
	%Jewel.color = DARK.lerp(BRIGHT, light)
	%Light.text = "Dark" if light < 0.2 else "Dim" if light < 0.5 else "Lit"


## Whatever can be used has a prompt in its listener's metadata.
func _show_prompt(wish: WantsUsePing) -> void:
	$Prompt.hide()
	for pair in Pings.preview(wish, player):
		if pair[0].has_meta(&"prompt"):
			%Deed.text = pair[0].get_meta(&"prompt")
			$Prompt.show()
			return
