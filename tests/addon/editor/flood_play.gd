@tool
extends "driver.gd"


func play() -> void:
	var tab := await show_tab()
	EditorInterface.play_custom_scene("res://flood.tscn")
	await until(func() -> bool: return tab.ping_log.ping_count > 0)
	await show_tab()
	var longest := 0
	var frames := 0
	var seconds := float(OS.get_environment("PINGS_SOAK_FLOOD_SECONDS"))
	while tab.ping_log.time < seconds + 0.5 and tab.session.is_active():
		var before := Time.get_ticks_msec()
		await get_tree().process_frame
		longest = maxi(longest, Time.get_ticks_msec() - before)
		frames += 1
	await shoot("flood")
	tell("flood", [tab.ping_log.ping_count, tab.ping_log.lost, tab.pings.item_count, frames])
	tell("longest frame in ms", longest)
	EditorInterface.stop_playing_scene()
