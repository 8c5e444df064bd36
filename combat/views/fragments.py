"""What every reader of an encounter shares, kept in memory for one revision at a time."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from django.utils import timezone, translation

T = TypeVar("T")

ENCOUNTERS_KEPT = 40
PARTS_KEPT = 100  # for each: readers differ in language, time zone and how far behind they are
LARGEST_KEPT = 1_000_000  # characters, for each


@dataclass
class _Revision:
    number: int
    parts: dict[Hashable, Any] = field(default_factory=dict)


# Not Django's cache, which would pickle each part and let a busy fight's past crowd out the others' present.
_encounters: OrderedDict[Hashable, _Revision] = OrderedDict()
_lock = threading.Lock()


def shared(encounter: Hashable, revision: int, part: Hashable, draw: Callable[[], T]) -> T:
    key = part, translation.get_language(), timezone.get_current_timezone()
    parts = _parts(encounter, revision)
    if key in parts:
        return cast(T, parts[key])
    value = draw()
    size = sum(len(each) for each in (value, *list(parts.values())) if isinstance(each, str))
    if len(parts) < PARTS_KEPT and size <= LARGEST_KEPT:
        parts[key] = value
    return value


def _parts(encounter: Hashable, revision: int) -> dict[Hashable, Any]:
    with _lock:
        kept = _encounters.get(encounter)
        if kept is None or kept.number < revision:
            kept = _encounters[encounter] = _Revision(revision)
        _encounters.move_to_end(encounter)
        if len(_encounters) > ENCOUNTERS_KEPT:
            _encounters.popitem(last=False)
        return kept.parts if kept.number == revision else {}
