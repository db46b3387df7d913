"""A map with a ray missing would show a safe place that isn't."""


class UncastError(Exception):
    """The host can't cast rays now, so the question gets no answer."""
