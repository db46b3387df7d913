"""When each live ping pulses, waits on a budget or for rays, and ends."""
