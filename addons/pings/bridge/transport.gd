@tool
extends RefCounted
## Carries bytes to one session of the Python engine, and its answer back.
##
## Get one from [code]connector.gd[/code]. Use it from one thread at a time. It closes itself when
## the last reference to it goes.

## [member is_starting] has turned false. Check [member failure].
signal started

const CLOSED := "the transport is closed"

## [code]&"embedded"[/code], [code]&"process"[/code] or [code]&"web"[/code].
var name: StringName
## Why the transport no longer works; empty while it does. It never recovers: open another.
var failure: String
## Whether it can't be used yet. Only the web's starts in the background.
var is_starting := false


## Sends [param _request] and waits for the reply. Empty means failed: see [member failure].
func exchange(_request: PackedByteArray) -> PackedByteArray:
	failure = CLOSED
	return PackedByteArray()


## Ends the session. Safe to call again.
func close() -> void:
	if failure.is_empty():
		failure = CLOSED
