"""The page of `pings lab`: what it goes by, its maps and route, and its markup and scripts."""
