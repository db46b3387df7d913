"""What a `World` keeps: the records behind the objects that users hold, and the live pings."""
