"""Wounds and casualties as a ruling stores them, so that a verdict reads the same after they heal."""

from datetime import datetime
from typing import Any

from ..models import Casualty, Wound


def wound_row(wound: Wound) -> dict[str, Any]:
    kept = ("zone", "health", "severity", "description", "permanent", "permanent_points")
    dates = {key: _iso(getattr(wound, key)) for key in ("recovers_at", "hospital_until")}
    return {"name": wound.character.name, **{key: getattr(wound, key) for key in kept}, **dates}


def casualty_row(group: Casualty) -> dict[str, Any]:
    return {
        "name": group.firm.name,
        "fate": group.fate,
        "men": group.men,
        "returns_at": _iso(group.returns_at),
    }


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None
