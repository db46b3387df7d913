@tool
extends RefCounted
## Makes the ping by which a mind tells of a trace.

const _Belief := preload("belief.gd")
const _Clock := preload("../../protocol/clock.gd")
const _Host := preload("../host.gd")
const _LivePings := preload("../timing/live_pings.gd")
const _Places := preload("../tables/places.gd")


## A shout comes from [param mouth], if there is one. With an endless radius it is a radio call.
static func emit(
	host: _Host, belief: _Belief, teller: Node, mouth: Node, radius: float, occluded: bool
) -> PingReport:
	var report := PingReport.new()
	report.radius = radius
	report.falloff = Ping.Falloff.CONSTANT
	report.occluded = occluded
	report.goes_round = occluded
	report.friends_only = radius == INF
	report.about = belief.shown.source
	report.last_position = belief.position
	report.velocity = belief.shown.velocity
	report.awareness = belief.awareness()
	report.told_by = belief.teller()
	report.sensed_time = belief.read(&"sensed_at") / _Clock.TICKS_PER_SECOND
	report.told_time = host.clock.seconds()
	var where := _LivePings.Where.NOWHERE
	if mouth:
		report.position = _Places.position_of(mouth)
		if radius < INF:
			where = (
				_LivePings.Where.AT_POINT_3D if mouth is Node3D else _LivePings.Where.AT_POINT_2D
			)
	return host.emitting.emit(report, teller, where)
