"""The benchmark that `python tools/dev.py bench` runs. See docs/performance.md."""
