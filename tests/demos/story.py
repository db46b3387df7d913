"""Reading what a demo prints."""


def between(lines, first, last):
    """The lines after the first one that starts with `first`, up to the next with `last`."""
    start = _find(lines, first, 0) + 1
    return lines[start : _find(lines, last, start)]


def mentioning(lines, words):
    return [line for line in lines if words in line]


def _find(lines, opening, start):
    found = [index for index in range(start, len(lines)) if lines[index].startswith(opening)]
    assert found, f"no line starts with {opening!r}:\n" + "\n".join(lines)
    return found[0]
