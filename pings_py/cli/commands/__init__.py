"""The subcommands. Each module has `HELP`, `add_arguments(parser)` and `run(arguments)`."""
