"""What people see of a level: pictures, and the page of `pings lab`."""
