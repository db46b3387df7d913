"""Pings and remote calls between machines: what is sent to whom, and what is let in."""
