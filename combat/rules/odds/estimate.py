"""The odds of a whole fight, by simulation."""

import hashlib
from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from .. import limits
from ..brawl import Brawl
from ..fight import State
from ..moves import SIDES, Move
from .batches import Batch, Brawls, Duels

FIGHTS = 10_000
PILOT = 50
FEWEST = 200
# Counted in dice and not in seconds, so that the same state gets the same figure on every run.
WORK = 70_000_000
MOST_UNFINISHED = 0.02


@dataclass(frozen=True, slots=True)
class Estimate:
    fights: int
    win: tuple[float, float]
    no_winner: float
    turns: tuple[int, int, int]  # from now: the 10th, 50th and 90th percentiles
    losses: tuple[float, float]  # mean further men or health

    @property
    def margin(self) -> float:
        """Half the widest 95% interval that a chance from this many fights can have."""
        return 0.98 / sqrt(self.fights) if self.fights else 0.0


def seed_of(state: State) -> int:
    """The same for two states that differ only in names, times and who typed."""
    bare: State = replace(state, sides=tuple(replace(side, name="") for side in state.sides))  # type: ignore[arg-type]
    if not isinstance(bare, Brawl) and (attack := bare.attack):
        bare = replace(bare, attack=Move("attack", total=attack.total, zone=attack.zone, blow=attack.blow))
    return int.from_bytes(hashlib.sha256(repr(bare).encode()).digest()[:8], "big")


def estimate(state: State) -> Estimate | None:
    """None when the fight is too long to estimate."""
    if state.ended:
        first, second = (float(state.ended.winner == side) for side in SIDES)
        return Estimate(0, (first, second), 1 - first - second, (0, 0, 0), (0.0, 0.0))
    rng = np.random.default_rng(seed_of(state))
    pilot = _batch(state, PILOT, rng)
    if _finish(state, pilot) is None:
        return None
    fights = min(FIGHTS, WORK * PILOT // pilot.work // 100 * 100)
    return _finish(state, _batch(state, fights, rng)) if fights >= FEWEST else None


def _batch(state: State, fights: int, rng: np.random.Generator) -> Batch:
    return Brawls(state, fights, rng) if isinstance(state, Brawl) else Duels(state, fights, rng)


def _finish(state: State, batch: Batch) -> Estimate | None:
    fights = batch.remaining.shape[1]
    wins, left = np.zeros(2), np.zeros(2)
    turns: list[int] = []
    for _ in range(int(limits.MOVES / batch.moves_per_exchange)):
        out = batch.exchange()
        if (over := out[0] | out[1]).any():
            wins += (over & ~out).sum(axis=1)
            left += batch.remaining[:, over].sum(axis=1)
            turns += [batch.turns] * int(over.sum())
            batch.keep(~over)
        if len(turns) == fights:
            break
    if fights - len(turns) > MOST_UNFINISHED * fights:
        return None
    losses = np.array(state.remaining) - (left + batch.remaining.sum(axis=1)) / fights
    short, usual, long = (turns[len(turns) * tenths // 10] for tenths in (1, 5, 9))
    return Estimate(
        fights=fights,
        win=(float(wins[0] / fights), float(wins[1] / fights)),
        no_winner=float(fights - wins.sum()) / fights,
        turns=(short, usual, long),
        losses=(float(losses[0]), float(losses[1])),
    )
