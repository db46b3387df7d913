@tool
extends "../tables/node_entry.gd"
## The part of a listener that its responders and forwards know: the chain that a pulse runs down.

const _Entry := preload("../tables/entry.gd")

## Enabled and in the tree.
var is_listening := false
var responders: Dictionary[_Entry, bool] = {}
var forwards: Dictionary[_Entry, bool] = {}
