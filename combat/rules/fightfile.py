"""The fight file: a whole encounter as one JSON document."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from . import brawl, duel, limits
from .brawl import Brawl, Firm
from .duel import Duel, Duellist
from .fight import Fight, State, Step, winner
from .house import read_brawl_rules, read_duel_rules, write_rules
from .moves import ROLLS, SIDES, Move
from .refusal import IllegalMove, Refusal
from .text import decode, tidy
from .values import Json, extra_words, listed, mapping, one_of, whole, words

FORMAT = 1
KINDS = ("brawl", "duel")
_SHARED_MOVES = ("adjust", "yield", "stop", "undo")
MOVES = {
    "brawl": ("initiative", "attack", "defend", *_SHARED_MOVES),
    "duel": ("attack", "defend", "pass", "recovery", *_SHARED_MOVES),
}
NUMBERS = {"brawl": brawl.NUMBERS, "duel": duel.NUMBERS}


def load(data: bytes) -> Json:
    """The document in a file's bytes."""
    try:
        document = json.loads(decode(data))
    except json.JSONDecodeError as error:
        raise Refusal(
            "This is not a fight file: its JSON breaks at line %(line)s, column %(column)s.",
            line=error.lineno,
            column=error.colno,
        ) from None
    except (ValueError, RecursionError):
        raise Refusal("This is not a fight file: it nests too deeply or holds a huge number.") from None
    if not isinstance(document, dict):
        raise Refusal("This is not a fight file: it must be one JSON object, in braces.")
    return document


def read(document: Json) -> Fight:
    fight = Fight(read_start(document))
    for _ in play_moves(fight, document):
        pass
    return fight


def play_moves(fight: Fight, document: Json) -> Iterator[Step]:
    """Read and play one move at a time, so that the earliest fault is the one reported."""
    for data in listed(document, "moves", []):
        try:
            move = read_move(fight.start.kind, mapping(data, "move"))
        except Refusal as cause:
            raise IllegalMove(fight.next_number, cause) from None
        yield fight.play(move)


def read_start(document: Json) -> State:
    one_of(document, "format", (FORMAT,))
    kind = one_of(document, "kind", KINDS)
    rules = mapping({} if document.get("rules") is None else document["rules"], "rules")
    sides = listed(document, "sides")
    if len(sides) != 2:
        raise Refusal("A fight needs exactly two sides.")
    first, second = (mapping(side, "sides") for side in sides)
    if kind == "brawl":
        return brawl.start(read_brawl_rules(rules), (_firm(first), _firm(second)))
    return duel.start(read_duel_rules(rules), (_duellist(first), _duellist(second)))


def _name(data: Json) -> str:
    name = tidy(words(data, "name", limits.NAME))
    if not name:
        raise Refusal("“%(key)s” is missing.", key="name", about="name")
    return name


def _attribute(data: Json, key: str) -> int:
    return whole(data, key, -limits.ATTRIBUTE, limits.ATTRIBUTE, 0)


def _firm(data: Json) -> Firm:
    attributes = {key: _attribute(data, key) for key in brawl.ATTRIBUTES}
    return Firm(_name(data), whole(data, "members", 0, limits.MEMBERS), attributes)


def _duellist(data: Json) -> Duellist:
    # A sheet can be down to 0, which `duel.start` refuses with the fighter's name.
    health = 0 if data.get("health") == 0 else whole(data, "health", 1, limits.STARTING_HEALTH)
    zones = {
        one_of({"wounded_zones": z}, "wounded_zones", duel.ZONES) for z in listed(data, "wounded_zones", [])
    }
    return Duellist(
        name=_name(data),
        strength=whole(data, "strength", 0, limits.ATTRIBUTE),
        health=health,
        starting_health=health,
        skills={key: _attribute(data, key) for key in duel.SKILLS},
        wounded_zones=tuple(zone for zone in duel.ZONES if zone in zones),
    )


def read_move(kind: str, data: Json) -> Move:
    name = one_of(data, "move", MOVES[kind])
    given: dict[str, Any] = {}
    if name in ROLLS:
        given |= _brawl_roll(data) if kind == "brawl" else _duel_roll(name, data)
    if name in ("recovery", "adjust", "yield"):
        given["side"] = one_of(data, "side", SIDES)
    if name == "adjust":
        given["field"] = one_of(data, "field", NUMBERS[kind])
        given["by"] = whole(data, "by", -limits.ADJUSTMENT, limits.ADJUSTMENT)
    return Move(
        name,
        **given,
        reason=extra_words(data, "reason", limits.REASON),
        narration=extra_words(data, "narration", limits.NARRATION),
        author=extra_words(data, "author", 150),
        at=extra_words(data, "at", 40),
    )


def _faces(data: Json) -> tuple[int, ...]:
    faces = listed(data, "dice")
    if len(faces) > limits.DICE:
        raise Refusal("No side rolls more than 100 dice at once.", about="dice")
    if all(type(face) is int and 1 <= face <= 1000 for face in faces):  # a long brawl has half a million
        return tuple(faces)
    return tuple(whole({"dice": face}, "dice", 1, 1000) for face in faces)


def _brawl_roll(data: Json) -> dict[str, Any]:
    return {"dice": _faces(data), "rolled": data.get("rolled") is True}


def _duel_roll(name: str, data: Json) -> dict[str, Any]:
    given: dict[str, Any] = {
        "total": whole(data, "total", -limits.TOTAL, limits.TOTAL),
        "modifier": whole(data, "modifier", -limits.TOTAL, limits.TOTAL, 0),
        "rolled": data.get("rolled") is True,
    }
    # A duel roll counts by its total, so a missing face is for `verify` to find.
    if given["rolled"] and data.get("dice") is not None:
        given["dice"] = _faces(data)
    if name == "defend":
        given["defence"] = one_of(data, "defence", duel.DEFENCES)
    if name == "attack" or given.get("defence") == "counter":
        given["zone"] = one_of(data, "zone", duel.ZONES, "torso")
        given["blow"] = one_of(data, "blow", duel.BLOWS, "lethal")
    return given


def write(fight: Fight) -> dict[str, Any]:
    start = fight.start
    return {
        "format": FORMAT,
        "kind": start.kind,
        "rules": write_rules(start.rules),
        "sides": [write_side(side) for side in start.sides],
        "moves": [write_move(start.kind, step.move) for step in fight.steps],
    }


def write_side(side: Firm | Duellist) -> dict[str, Any]:
    if isinstance(side, Firm):
        return {"name": side.name, "members": side.standing, **side.attributes}
    numbers = {"strength": side.strength, "health": side.health, **side.skills}
    return {"name": side.name, **numbers, "wounded_zones": list(side.wounded_zones)}


def write_move(kind: str, move: Move) -> dict[str, Any]:
    keys = []
    if move.kind in ("recovery", "adjust", "yield"):
        keys += ["side"]
    if move.kind == "adjust":
        keys += ["field", "by"]
    if kind == "duel" and move.kind in ROLLS:
        keys += ["defence"] if move.kind == "defend" else []
        keys += ["zone", "blow"] if move.kind == "attack" or move.defence == "counter" else []
        keys += ["total"]
    keys += [
        key for key in ("modifier", "rolled", "reason", "narration", "author", "at") if getattr(move, key)
    ]
    dice = {"dice": list(move.dice)} if move.dice else {}
    return {"move": move.kind, **dice, **{key: getattr(move, key) for key in keys}}


def summary(state: State) -> dict[str, Any]:
    """The state as `hooligans replay` prints it."""
    return {
        "over": state.ended is not None,
        "winner": winner(state),
        "ended_by": state.ended.how if state.ended else None,
        "turn": state.turn,
        "next": _next(state),
        "sides": _brawl_sides(state) if isinstance(state, Brawl) else _duel_sides(state),
    }


def _next(state: State) -> dict[str, Any] | None:
    due = state.due
    if due is None:
        return None
    if due.side is None:
        return {"move": due.move}
    return {"move": due.move, "side": due.side} | ({"dice": str(due.dice)} if state.kind == "brawl" else {})


def _brawl_sides(state: Brawl) -> list[dict[str, Any]]:
    return [
        {"standing": firm.standing, "downed": firm.downed}
        | ({} if state.ended else {"initiative_bonus": firm.initiative_bonus})
        for firm in state.sides
    ]


def _duel_sides(state: Duel) -> list[dict[str, Any]]:
    return [
        {
            "health": side.health,
            "lost": side.lost,
            "verdict": side.verdict and {k: v for k, v in asdict(side.verdict).items() if k != "harm_up_to"},
        }
        for side in state.sides
    ]
