"""What stands between a pulse and a listener."""
