class_name Badge
extends Label3D
## A mark or a few words that pop up over someone's head.

var _tween: Tween


## Shows the text for [param seconds], or with 0 until something replaces it.
func pop(words: String, tint: Color, seconds := 0.0) -> void:
	if text == words and seconds == 0.0:
		return
	text = words
	modulate = tint
	if _tween:
		_tween.kill()
	_tween = create_tween().set_trans(Tween.TRANS_BACK).set_ease(Tween.EASE_OUT)
	_tween.tween_property(self, ^"scale", Vector3.ONE, 0.25).from(Vector3.ONE * 0.3)
	if seconds > 0.0:
		_tween.tween_callback(set_text.bind("")).set_delay(seconds)
