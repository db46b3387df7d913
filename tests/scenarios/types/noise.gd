@tool
extends Ping
