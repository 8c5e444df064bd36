#!/usr/bin/env python3
"""How reading time grows with size, for ordinary input and for input made to be awkward."""

import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import django
from benchmark_odds import timed

os.environ |= {"DJANGO_SETTINGS_MODULE": "hooligans.settings", "HOOLIGANS_OFFLINE": "1"}
django.setup()

from combat.formats.roster import reader  # noqa: E402
from combat.formats.transcript import sheets  # noqa: E402
from combat.formats.transcript.reading import Reading  # noqa: E402
from combat.models import Site  # noqa: E402
from combat.rules import fightfile, text  # noqa: E402
from combat.rules.refusal import Refusal  # noqa: E402

GROWTH = 8
EXCHANGE = """[Forza 3, 30PS]Ana tira un pugno alla testa, e poi indietreggia verso il bancone
[Forza 3, 30PS]Ana usa Corpo a corpo ed ottiene come risultato 5
[Forza 4, 34PS]Bo usa Agilità ed ottiene come risultato 9
"""


def read_log(data: bytes) -> None:
    transcript = sheets.open_transcript(text.decode(data), Site(), [])
    Reading(transcript, [sheets.starting_side(transcript, side, None) for side in (0, 1)], {})


def fight_file(moves: int) -> str:
    sides = [{"name": "A", "strength": 1, "health": 30}] * 2
    return json.dumps({"format": 1, "kind": "duel", "sides": sides, "moves": [{"move": "pass"}] * moves})


INPUTS: dict[str, tuple[Callable[[bytes], object], Callable[[int], str]]] = {
    "chat log": (read_log, lambda n: EXCHANGE * 200 * n),
    "chat log, one long line of prose": (
        read_log,
        lambda n: EXCHANGE.replace("tira", "non para alla testa " * 5000 * n),
    ),
    "chat log, unfinished rolls": (read_log, lambda n: "Ana usa Corpo a corpo: [Forza 3, " * 5000 * n),
    "chat log, broken HTML": (read_log, lambda n: "<div " + "<a b='" * 20_000 * n + "<" + "a" * 20_000 * n),
    "chat log, many names": (read_log, lambda n: "".join(f"N{i} usa X: totale 1\n" for i in range(600 * n))),
    "roster": (reader.read, lambda n: "name,members\n" + "".join(f"F{i},10\n" for i in range(1200 * n))),
    "fight file": (lambda data: fightfile.read(fightfile.load(data)), lambda n: fight_file(600 * n)),
}


def attempt(read: Callable[[bytes], object], data: bytes) -> None:
    with suppress(Refusal):
        read(data)


def main() -> int:
    worst = 0.0
    for name, (read, make) in INPUTS.items():
        small, large = (timed(partial(attempt, read, make(n).encode()), 3)[0] for n in (1, GROWTH))
        print(f"{name}: {GROWTH} times the size takes {large / small:.1f} times as long ({large:.2f} s)")
        worst = max(worst, large / small)
    return 0 if worst < 2 * GROWTH else 1


if __name__ == "__main__":
    sys.exit(main())
