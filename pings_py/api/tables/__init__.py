"""What a `World` keeps: the entries behind the objects that users hold, and the live pings."""
