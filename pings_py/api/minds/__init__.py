"""Minds in a `World`: what users set up and hold, and the entries behind those."""
