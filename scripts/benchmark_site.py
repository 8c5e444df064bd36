#!/usr/bin/env python3
"""A usual site and one ten times its size, on real servers. Exits 1 if a target is missed."""

import json
import re
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from benchmark_load import FIGHTS, HTMX, Load, move_form, poll_query
from harness import ROOT, Client, Site

ROUNDS = 41
PAGES = {
    "home": "/",
    "fights": "/encounters/",
    "a search": "/encounters/?q=firm+1",
    "firms": "/firms/",
    "characters": "/characters/",
    "the ward": "/ward/",
    "the season": "/season/",
    "a new brawl": "/encounters/new/brawl/",
    "a new duel": "/encounters/new/duel/",
}
missed: list[str] = []


def report(name: str, figures: str, *, met: bool) -> None:
    print(f"{'ok    ' if met else 'MISSED'} {name}: {figures}", flush=True)
    if not met:
        missed.append(name)


class Bench(Site):
    def __init__(self, folder: Path, scale: int) -> None:
        super().__init__(
            folder, DJANGO_SETTINGS_MODULE="benchmark_settings", PYTHONPATH=str(ROOT / "scripts")
        )
        self.run("migrate")
        self.pages = PAGES | json.loads(
            self.python(f"import benchmark_world; benchmark_world.build({scale})")
        )
        self.start()

    def world(self, expression: str) -> Any:
        return json.loads(
            self.python(f"import json; from benchmark_world import *; print(json.dumps({expression}))")
        )

    def signed_in(self, name: str = "master") -> Client:
        return Client(self.port).sign_in(name, "benchmark")

    def mover(self, moves: int) -> Callable[[], None]:
        """Each call makes one move in a fight that has exactly this many."""
        urls = iter(self.world(f"[long_duel({moves}) for _ in range({ROUNDS + 1})]"))
        client = self.signed_in()
        return lambda: fetch(client, f"{next(urls)}move/", move_form(moves))


def fetch(client: Client, url: str, form: dict[str, object] | None = None) -> None:
    reply = client.request(url, form, HTMX if form else {"Accept-Encoding": "gzip"})
    if reply.status not in (200, 204):
        raise RuntimeError(f"{url} answered {reply.status}")


def compare(
    name: str, base: Callable[[], None], other: Callable[[], None], limit: float, rounds: int = ROUNDS
) -> None:
    """Alternating, so that a slow moment of the machine falls on both."""
    seconds: tuple[list[float], list[float]] = ([], [])
    for _ in range(rounds + 1):
        for job, times in zip((base, other), seconds, strict=True):
            began = time.perf_counter()
            job()
            times.append(time.perf_counter() - began)
    first, second = (median(times[1:]) * 1000 for times in seconds)
    report(
        name,
        f"{second / first:.2f} times ({first:.1f} ms, {second:.1f} ms; target {limit})",
        met=second <= limit * first,
    )


def growth(usual: Bench, large: Bench) -> None:
    clients = usual.signed_in(), large.signed_in()
    for name in usual.pages:
        base, other = (
            partial(fetch, client, site.pages[name])
            for client, site in zip(clients, (usual, large), strict=True)
        )
        compare(f"large against usual, {name}", base, other, 1.3)
    compare("large against usual, a move", usual.mover(50), large.mover(50), 1.3)
    counts = []
    for site in (usual, large):
        pages = [(url, None, True) for url in site.pages.values()]
        counts.append(
            site.world(f"count_queries({pages} + [(long_duel(50) + 'move/', {move_form(50)}, True)])")
        )
    report("queries for each of those", f"{counts[0]} and {counts[1]}", met=counts[0] == counts[1])


def one_fight(site: Bench) -> None:
    compare("a move at 500 moves against one at 50", site.mover(50), site.mover(500), 3)
    visitor, url = Client(site.port), site.pages["an open fight"]
    poll = f"{url}poll/?{poll_query(visitor.request(url))}"
    compare(
        "an idle poll against an empty view",
        partial(fetch, visitor, "/empty/"),
        partial(fetch, visitor, poll),
        3,
        1001,
    )
    (queries,) = site.world(f"count_queries([({poll!r}, None, False)])")
    report("queries for that poll", str(queries), met=queries == 1)
    master = site.signed_in()
    for moves in (50, 500):
        url = site.world(f"long_duel({moves})")
        files = {url, f"{url}odds/", *re.findall(r'"(/static/[^"]+)"', master.request(url).text)}
        size = (
            sum(len(master.request(file, headers={"Accept-Encoding": "gzip"}).body) for file in files) / 1000
        )
        report(
            f"first load of a fight of {moves} moves", f"{size:.0f} KB in {len(files)} files", met=size < 150
        )


def crowd(site: Bench) -> None:
    load = Load(site)
    load.run(
        site.world(f"[long_duel(20) for _ in range({FIGHTS})]"),
        20,
        site.signed_in(),
        site.signed_in("player1"),
    )
    report(
        "errors and lost moves", f"{len(load.errors)} and {load.lost}", met=not load.errors and not load.lost
    )
    for name, times in (("polls", load.polls), ("moves", load.moves)):
        p95 = quantiles(times, n=20)[-1] * 1000
        report(
            f"{len(times)} {name}", f"median {median(times) * 1000:.0f} ms, p95 {p95:.0f} ms", met=p95 < 100
        )
    report("memory under that load", f"{load.peak_memory:.0f} MB", met=load.peak_memory < 300)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as servers:
        print("Building the two sites, which takes a few minutes.", flush=True)
        usual = Bench(Path(folder) / "usual", 1)
        servers.callback(usual.kill)
        large = Bench(Path(folder) / "large", 10)
        servers.callback(large.kill)
        growth(usual, large)
        one_fight(usual)
        usual.kill()
        for workers in ("1", "2"):
            print(f"The crowd, on the large site with --workers {workers}:")
            large.kill()
            crowd(large.start("--workers", workers))
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
