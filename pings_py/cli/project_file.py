"""Read and edit project.godot in place, leaving every other byte as it was.

This follows Godot's own reader, quirks included, so that what we add is what Godot sees: only `;`
starts a comment, and stray text (a `#` line, a byte-order mark) joins the name of the next setting.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from pings_py.cli.errors import CommandError

_BOM = "\xef\xbb\xbf"
_STRING = r'"(?:[^"\\]|\\.)*"'
_GAP = re.compile(r"(?:[\x00-\x20]|;[^\n]*)*")
_HEADER = re.compile(r"\[([^\]\n]*)\]")
_KEY_PART = re.compile(rf'{_STRING}|[^\x00-\x20;="]+', re.DOTALL)
_VALUE_PART = re.compile(rf'{_STRING}|;[^\n]*|[^"]', re.DOTALL)
_LINE_REST = re.compile(r"[ \t]*(?:;[^\r\n]*)?")


@dataclass(frozen=True)
class _Span:
    start: int
    end: int


class ProjectFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        # Latin-1 maps bytes to characters one to one, whatever the file's real encoding.
        self._text = path.read_bytes().decode("latin-1")
        if "\0" in self._text:
            raise CommandError(f"{path} holds NUL bytes, as UTF-16 does; save it as UTF-8 text")
        if "\r" in self._text and "\n" not in self._text:
            raise CommandError(f"{path} has CR line ends, which Godot misreads; use LF or CRLF")
        self._newline = "\r\n" if self._text.partition("\n")[0].endswith("\r") else "\n"
        self._scan()

    def __bytes__(self) -> bytes:
        return self._text.encode("latin-1")

    def is_from_godot_3(self) -> bool:
        version = self.value("", "config_version") or self.value("", _BOM + "config_version")
        return version in ("1", "2", "3", "4")

    def value(self, section: str, key: str) -> str | None:
        """A setting as it is written in the file."""
        span = self._values.get(f"{section}/{key}")
        return self._text[span.start : span.end] if span else None

    def strings(self, section: str, key: str) -> list[str]:
        """The quoted strings in a setting's value."""
        parts = _VALUE_PART.findall(self.value(section, key) or "")
        return [p[1:-1].encode("latin-1").decode(errors="replace") for p in parts if p[0] == '"']

    def set(self, section: str, key: str, value: str) -> None:
        """Replace a setting's value, or add the setting as the first of its section."""
        blank_line = self._newline * 2
        if span := self._values.get(f"{section}/{key}"):
            self._replace(span, value)
        elif (header_end := self._headers.get(section)) is not None:
            end = self._skip(_LINE_REST, header_end)
            if self._text.startswith(blank_line, end):
                end += len(self._newline)
            self._replace(_Span(end, end), f"{self._newline}{key}={value}")
        else:
            gap = self._newline if self._text.endswith("\n") else blank_line
            added = f"{gap if self._text else ''}[{section}]{blank_line}{key}={value}"
            self._replace(_Span(len(self._text), len(self._text)), added + self._newline)

    def append_string(self, section: str, key: str, item: str) -> None:
        """Add an item to the end of a list of strings, which need not exist yet."""
        span = self._values.get(f"{section}/{key}")
        if span is None:
            self.set(section, key, f'PackedStringArray("{item}")')
            return
        parts = list(_VALUE_PART.finditer(self._text, span.start, span.end))
        if parts[-1][0] not in (")", "]"):
            raise self._error(span.start, f"{section}/{key} should be a list of strings")
        if strings := [part for part in parts if part[0].startswith('"')]:
            end = strings[-1].end()
            self._replace(_Span(end, end), f', "{item}"')
        else:
            self._replace(span, f'PackedStringArray("{item}")')

    def _replace(self, span: _Span, text: str) -> None:
        self._text = self._text[: span.start] + text + self._text[span.end :]
        self._scan()

    def _scan(self) -> None:
        self._values: dict[str, _Span] = {}
        self._headers: dict[str, int] = {}
        prefix = "/"
        position = 0
        while (position := self._skip(_GAP, position)) < len(self._text):
            if header := _HEADER.match(self._text, position):
                section = header[1].strip()
                prefix = f"{section}/"
                position = header.end()
                self._headers.setdefault(section, position)
            else:
                key, position = self._read_key(position)
                span = self._read_value(self._skip(_GAP, position))
                self._values[prefix + key] = span
                position = span.end

    def _read_key(self, start: int) -> tuple[str, int]:
        if self._text.startswith(("<<<<<<<", "======="), start):
            raise self._error(start, "a merge conflict is not resolved")
        key = ""
        position = start
        while part := _KEY_PART.match(self._text, position):
            key = part[0][1:-1] if part[0].startswith('"') else key + part[0]
            position = self._skip(_GAP, part.end())
        if not self._text.startswith("=", position):
            raise self._error(start, "expected name=value, a [section] or a comment after ';'")
        return key, position + 1

    def _read_value(self, start: int) -> _Span:
        depth = 0
        position = end = start
        while part := _VALUE_PART.match(self._text, position):
            token = part[0]
            if depth == 0 and token[0] in "\n;":
                break
            depth += (token in "([{") - (token in ")]}")
            position = part.end()
            if not token.isspace():
                end = position
        if depth != 0 or end == start or self._text.startswith('"', position):
            raise self._error(start, "this value is not complete")
        return _Span(start, end)

    def _skip(self, pattern: re.Pattern[str], position: int) -> int:
        match = pattern.match(self._text, position)
        return match.end() if match else position

    def _error(self, position: int, problem: str) -> CommandError:
        line = self._text.count("\n", 0, position) + 1
        return CommandError(f"{self.path}, line {line}: {problem}")
