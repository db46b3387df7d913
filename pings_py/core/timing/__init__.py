"""When pings pulse, and which of them wait."""
