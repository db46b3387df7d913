"""Recordings, their replay, and the timeline behind the debugger and `pings history`."""
