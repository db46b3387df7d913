"""Replay of recordings, and the timeline behind the debugger and `pings history`."""
