"""The `pings` command. `commands/` has one module for each subcommand."""
