"""The safest way through the patrols: searched by estimate, and judged by playing it."""
