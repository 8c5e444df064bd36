"""Sealed dice: every face is fixed by a secret whose hash is public before the fight begins."""

import hashlib
import hmac
import secrets
from dataclasses import replace

from .duel import Duel, skill_for
from .fight import State, acting_side
from .moves import Dice, Move, out_of_turn


def new_secret() -> str:
    return secrets.token_hex(32)


def seal_of(secret: str) -> str:
    return hashlib.sha256(bytes.fromhex(secret)).hexdigest()


def faces(secret: str, number: int, dice: Dice) -> tuple[int, ...]:
    key = bytes.fromhex(secret)
    digests = (hmac.digest(key, f"{number}:{k}".encode(), "sha256") for k in range(dice.count))
    return tuple(1 + int.from_bytes(digest, "big") % dice.size for digest in digests)


def skill_of(duel: Duel, move: Move) -> int:
    return duel.sides[acting_side(duel, move) or 0].skills[skill_for(move)]


def roll(secret: str, number: int, state: State, move: Move) -> Move:
    """The move with the dice that the secret gives it as move `number`."""
    due = state.due
    if due is None or due.move != move.kind:
        raise out_of_turn(due)
    rolled = faces(secret, number, due.dice)
    total = rolled[0] + skill_of(state, move) + move.modifier if isinstance(state, Duel) else 0
    return replace(move, dice=rolled, total=total, rolled=True)
