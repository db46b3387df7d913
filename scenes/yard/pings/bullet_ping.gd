@tool
class_name BulletPing
extends Ping
## It flies from a gun, until a lamp or the security camera claims it.
