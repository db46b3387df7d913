@tool
class_name StoryPing
extends Ping
## One sentence for the event feed.

const PLAIN := Color("dfe7f2")
const GOOD := Color("7fe3c3")
const WARY := Color("ffd166")
const BAD := Color("ff8a76")

@export var text := ""
@export var color := PLAIN


func _init() -> void:
	category = &"story"


static func tell(sentence: String, tint := PLAIN) -> void:
	var ping := StoryPing.new()
	ping.text = sentence
	ping.color = tint
	Pings.broadcast(ping)
