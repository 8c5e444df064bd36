"""Real requests at the same moment, against two real app processes."""

import http.client
import json
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from types import SimpleNamespace

import pytest

from tests.hosting.conftest import masters_of
from tests.pages import form_with

pytestmark = pytest.mark.server

DUMMY = {"side0-name": "Dummy", "side0-strength": 1, "side0-health": 900}


@pytest.fixture(scope="module")
def site(new_site):
    site = new_site()
    site.master = masters_of(site)
    site.python("from combat.models import Character; Character.objects.update(health=1000)")
    return site


def together(*jobs):
    gate = threading.Barrier(len(jobs))

    def run(job):
        gate.wait()
        return job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


def new_duel(client, against):
    return client.request("/encounters/new/duel/", DUMMY | {"side1-sheet": against}).headers["Location"]


def finished_duel(client, against):
    """One that costs the character 2 health at the torso and 2 at the left leg. Returns its review."""
    url = new_duel(client, against)
    dodge = {"typed": 9, "defence": "dodge"}
    for after, move in enumerate(
        [{"typed": 10}, dodge, {"action": "pass"}, {"typed": 10, "zone": "left_leg"}, dodge]
    ):
        assert client.request(f"{url}move/", move | {"after": after}).status == 302
    client.request(f"{url}end/", {"after": 5, "ending": "yield1"})
    client.request(f"{url}move/", {"after": 6, "typed": 5})
    page = SimpleNamespace(content=client.request(f"{url}review/").body)
    form = form_with(page, "revision") | {
        "action": "apply",
        "csrfmiddlewaretoken": "",
    }  # each client sends its own
    return f"{url}review/", form


def moves(client, url):
    return json.loads(client.request(f"{url}fight.json").body)["moves"]


def wounds_of(site, name):
    return int(
        site.python(
            f"from combat.models import Wound; print(Wound.objects.filter(character__name={name!r}).count())"
        )
    )


def test_twenty_submissions_of_one_move_store_one(site):
    url = new_duel(site.master(), "Mags Doyle")
    replies = together(
        *[
            lambda n=n: site.master(n).request(f"{url}move/", {"after": 0, "action": "roll"})
            for n in range(20)
        ]
    )
    assert sorted(reply.status for reply in replies) == [302] + [409] * 19
    assert len(moves(site.master(), url)) == 1


def test_two_masters_applying_one_result_store_one_set_of_wounds(site):
    review = finished_duel(site.master(), "Zé Martelo")
    replies = together(*[lambda n=n: site.master(n).request(*review) for n in range(6)])
    assert ({reply.status for reply in replies}, wounds_of(site, "Zé Martelo")) == ({302}, 2)


def test_two_fights_applied_to_one_character_both_count(site):
    reviews = [finished_duel(site.master(), "Il Gancio") for _ in range(2)]
    together(*[lambda n=n: site.master(n).request(*reviews[n]) for n in range(2)])
    assert "<b>992</b> / 1000" in site.master().request("/characters/?q=gancio").text


def test_two_brawls_set_up_at_once_cannot_bring_the_same_men(site):
    brawl = {"side0-sheet": "Headhunters", "side0-members": 500, "side1-name": "Locals", "side1-members": 50}
    replies = together(
        *[lambda n=n: site.master(n).request("/encounters/new/brawl/", brawl) for n in range(4)]
    )
    assert sorted(reply.status for reply in replies) == [200, 200, 200, 302]


def keep_passing(client, url, acknowledged, stop):
    with suppress(OSError, http.client.HTTPException):
        for after in count():
            if (
                stop.is_set()
                or client.request(f"{url}move/", {"after": after, "action": "pass"}).status != 302
            ):
                return
            acknowledged.append(after)


def test_a_backup_made_during_play_is_consistent(site, new_site, tmp_path):
    url, acknowledged, stop = new_duel(site.master(), "Mags Doyle"), [], threading.Event()
    player = threading.Thread(target=keep_passing, args=(site.master(), url, acknowledged, stop))
    player.start()
    made = site.run("backup", tmp_path / "b.zip")
    stop.set()
    player.join()
    copy = new_site()
    assert (made.returncode, copy.run("restore", tmp_path / "b.zip").returncode) == (0, 0)
    pk = re.search(r"\d+", url)[0]
    code = f"from combat.models import Encounter; e = Encounter.objects.get(pk={pk});"
    code += "print(e.move_count, e.moves.count())"
    counted, stored = map(int, copy.python(code).split())
    assert 0 < counted == stored <= len(acknowledged)


def test_killing_the_server_loses_no_acknowledged_move_and_half_applies_nothing(site):
    url, acknowledged, applied = new_duel(site.master(), "Mags Doyle"), [], []
    reviews = [finished_duel(site.master(), "Nicolò D'Urso") for _ in range(8)]

    def keep_applying():
        with suppress(OSError, http.client.HTTPException):
            client = site.master(1)
            applied.extend(client.request(*review).status for review in reviews)

    def kill():
        deadline = time.monotonic() + 30
        while (len(applied) < 3 or not acknowledged) and time.monotonic() < deadline:
            time.sleep(0.005)
        time.sleep(0.02)  # into the next application
        site.kill()

    together(lambda: keep_passing(site.master(), url, acknowledged, threading.Event()), keep_applying, kill)
    site.start()
    assert 0 < len(acknowledged) <= len(moves(site.master(), url)) <= len(acknowledged) + 1
    code = """
from combat.models import Encounter
fights = Encounter.objects.filter(title="Dummy vs Nicolò D'Urso").order_by("pk")
print(*[f"{e.stage}:{e.wounds.count()}:{e.rulings.count()}" for e in fights])
"""
    outcomes = site.python(code).split()
    assert set(outcomes[: len(applied)]) == {"closed:2:1"}
    assert set(outcomes) <= {"closed:2:1", "awaiting:0:0"}
