"""From pulses to deliveries: who is near, who passes the gates, and in what order."""
