"""A pasted or saved chat log as plain rows, without its private whispers."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ...rules.text import check_size, tidy

_IS_HTML = re.compile(r"<(?:html|body|div|table|br|span)\b|</p>|chat_row_", re.I)
_TAG = re.compile(r"<(/?)([a-z!][^\s<>/]*+)([^<>]*+)>", re.I)
_ROW_CLASS = re.compile(r"chat_row_(\w)", re.I)
_BLOCKS = {"br", "div", "li", "p", "tr", "h1", "h2", "h3", "h4"}
_UNSHOWN = {"script", "style", "title"}
_DATE = r"(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4},? )?"
_TIME = re.compile(rf"[\[(]?{_DATE}(\d{{1,2}})[:.](\d\d)(?:[:.]\d\d)?[\])]?(?: -)? ?")
# How GDRCD words a whisper when the chat is copied as text.
_WHISPER = re.compile(
    r"(?:[^\[\]:]{1,60} (?:ti sussurra|sussurra a [^\[\]:]{1,60})|sussurri a [^:]{1,60}):", re.I
)
_DAY = 24 * 60


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    whole: str
    text: str  # without the time
    minute: int | None


def read_rows(text: str) -> list[Row]:
    check_size(len(text))
    lines = _html_lines(text) if _IS_HTML.search(text) else html.unescape(text).splitlines()
    rows: list[Row] = []
    for line in filter(None, map(tidy, lines)):
        time = _TIME.match(line)
        said = line[time.end() :] if time else line
        if not _WHISPER.match(said):
            rows.append(Row(len(rows) + 1, line, said, int(time[1]) * 60 + int(time[2]) if time else None))
    return rows


def as_text(rows: list[Row]) -> str:
    """Text that reads back as the same rows."""
    return "\n".join(html.escape(row.whole, quote=False).replace("_", "&#95;") for row in rows)


def runs_backwards(rows: list[Row]) -> bool | None:
    """By the clock, allowing for midnight. None where the times don't tell."""
    minutes = [row.minute for row in rows if row.minute is not None]
    steps = [(later - earlier) % _DAY for earlier, later in pairwise(minutes) if later != earlier]
    backwards = sum(step > _DAY // 2 for step in steps)
    return None if 2 * backwards == len(steps) else 2 * backwards > len(steps)


def _html_lines(page: str) -> Iterator[str]:
    # Not html.parser, whose time is quadratic on broken markup in the Pythons that we support.
    line: list[str] = []
    row, depth, unshown, position = "", 0, False, 0
    for tag in _TAG.finditer(page):
        if not unshown and row != "S":
            line.append(html.unescape(page[position : tag.start()]))
        position, closing, name = tag.end(), bool(tag[1]), tag[2].lower()
        unshown = not closing if name in _UNSHOWN else unshown
        if opened := _ROW_CLASS.search(tag[3]):
            row, depth = opened[1].upper(), 1
        elif row and name == "div":
            depth += -1 if closing else 1
            row = row if depth else ""
        if opened or (not row and name in _BLOCKS):
            yield "".join(line)
            line = []
        elif name in _BLOCKS or name == "td" or "chat_" in tag[3]:
            line.append(" ")
    yield "".join(line) + ("" if unshown or row == "S" else html.unescape(page[position:]))
