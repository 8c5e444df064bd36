#!/usr/bin/env python3
"""The odds against the plain ways to the same figures, as ratios within one run."""

import random
import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import icepool

from combat.rules import brawl, fightfile
from combat.rules.fight import State
from combat.rules.moves import Move
from combat.rules.odds.estimate import FIGHTS, estimate
from combat.rules.odds.exchange import expected_loss


def timed(job: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = job()
        seconds.append(time.perf_counter() - began)
    return median(seconds), result


def start(kind: str, sides: list[dict[str, int]], **rules: object) -> Any:
    named = [{"name": "Side", **side} for side in sides]
    return fightfile.read_start({"format": 1, "kind": kind, "rules": rules, "sides": named})


def firms(first: int, second: int, **rules: object) -> Any:
    return start("brawl", [{"members": first}, {"members": second}], **rules)


def loss_by_icepool() -> float:
    """Expectation is linear, so icepool needs only each rank's die and not every pair of pools."""
    ranks = [icepool.d(100).pool(3)[rank] for rank in range(3)]
    return float(sum((die - die).clip(min_outcome=0).mean() for die in ranks))


def wins_by_the_engine(opening: brawl.Brawl) -> float:
    rng, wins = random.Random(1), 0
    for _ in range(FIGHTS):
        state = opening
        while due := state.due:
            faces = tuple(rng.choices(range(1, due.dice.size + 1), k=due.dice.count))
            state = brawl.play(state, Move(due.move, faces))[0]
        wins += bool(state.ended and state.ended.winner == 0)
    return wins / FIGHTS


def compare(name: str, ours: tuple[float, float], theirs: tuple[float, float], target: int) -> bool:
    ratio = theirs[0] / ours[0]
    print(
        f"{name}: {ours[0] * 1000:.2f} ms against {theirs[0] * 1000:.0f} ms, {ratio:.0f} times (target {target})"
    )
    print(f"  results: {ours[1]:.5f} and {theirs[1]:.5f}")
    return ratio >= target


def panel(state: State) -> str:
    found = estimate(state)
    if isinstance(state, brawl.Brawl):
        expected_loss(state)
    return f"{found.fights} fights" if found else "too long to estimate"


def main() -> int:
    state = firms(300, 600)
    met = [
        compare(
            "Exact loss at 3d100, against icepool",
            timed(lambda: expected_loss(state)[0], 101),
            timed(loss_by_icepool),
            100,
        ),
        compare(
            "10,000 brawls, against the rules engine",
            timed(lambda: getattr(estimate(state), "win", [0])[0], 5),
            timed(lambda: wins_by_the_engine(state)),
            20,
        ),
    ]
    for name, limit in {
        "100,000 a side": firms(100_000, 100_000),
        "100,000 a side, d100 at most": firms(100_000, 100_000, largest_die=100),
        "100,000 a side, d10 at most": firms(100_000, 100_000, largest_die=10),
        "20,000 against 21,000, every house rule": firms(
            20_000, 21_000, defence_dice="all", initiative_edge=5
        ),
        "1,000 health and no strength": start("duel", [{"health": 1000, "strength": 0}] * 2),
    }.items():
        seconds, outcome = timed(partial(panel, limit))
        print(f"At the limits, {name}: {seconds:.2f} s, {outcome} (target 2 s)")
        met.append(seconds < 2)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
