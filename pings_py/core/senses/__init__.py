"""What a listener makes of a pulse: each gate that can stop or weaken it, and memory."""
