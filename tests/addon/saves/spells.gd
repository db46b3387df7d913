extends RefCounted
## Inner ping types, which the tests that use them give other names.

const Cure = Heal


class Heal:
	extends Ping

	@export var amount := 5

	class Slowly:
		extends Ping


class Burn:
	extends Ping

	@export var damage := 50
