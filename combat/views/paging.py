from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest

from .http import number

SIZE = 25


@dataclass(frozen=True)
class Page:
    rows: list[Any]
    number: int
    has_next: bool
    first_place: int


def page_of(request: HttpRequest, rows: Any, size: int = SIZE, key: str = "page") -> Page:
    """Django's Paginator counts every row first; looking one row ahead costs the same on any site."""
    wanted = max(number(request.GET, key), 1)
    start = (wanted - 1) * size
    found = list(rows[start : start + size + 1])
    return Page(found[:size], wanted, len(found) > size, start + 1)
