@tool
class_name SmashPing
extends NoisePing
## A bottle breaks. It has a type of its own, so that a mind can make more of it than of a step.
