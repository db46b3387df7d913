@tool
extends RefCounted
## An emit or a pulse. It names its ping by id, so that the two don't keep each other alive.

var ping: int
var time: float
## Zero for the emit.
var table := 0
var position: Vector3
var radius: float
## Its deliveries: each item has a batch's columns, and the first and the end of its rows.
var spans: Array[Array] = []
## The latest version of the filter that it has passed.
var passed := 0
