import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from combat.rules.moves import Move
from combat.services import aftermath, challenges
from hooligans import discord
from tests.factories import CharacterFactory
from tests.fights import KNOCKOUT, RECOVERY, STOP, fresh, play_all, settle, start_brawl, start_duel

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def channel(settings, monkeypatch):
    """A stand-in for Discord. `answers` are given first, and then 204."""
    channel = SimpleNamespace(answers=[], received=[], waits=[], open=threading.Event())

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            channel.received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            channel.open.wait(20)
            status, body = channel.answers.pop(0) if channel.answers else (204, b"")
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    def texts():
        discord.webhook(settings.DISCORD_WEBHOOK).waiting.join()
        return [message["content"] for message in channel.received]

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setattr(discord, "time", SimpleNamespace(sleep=channel.waits.append))
    monkeypatch.setattr(discord, "_webhooks", {})
    settings.DISCORD_WEBHOOK = f"http://127.0.0.1:{server.server_port}/hook"
    settings.PUBLIC_URL = "https://fights.example"
    channel.texts, channel.server = texts, server
    channel.open.set()
    yield channel
    server.shutdown()
    server.server_close()


def test_challenges_turns_and_verdicts_are_posted_with_a_link(channel, master, player, opponent, red, blue):
    red.name = "@everyone"
    red.save()
    duel = challenges.challenge(player, red, blue)
    challenges.accept(opponent, duel.pk)
    settle(master, play_all(master, duel, *KNOCKOUT, RECOVERY))
    texts = channel.texts()
    assert "challenges **Blue**" in texts[0]
    assert "**Blue** defends against 16" in texts[2]
    assert "applied the result" in texts[-1]
    assert all(
        f"https://fights.example/encounters/{duel.pk}/" in text and "@everyone" not in text for text in texts
    )
    assert all(message["allowed_mentions"] == {"parse": []} for message in channel.received)


def test_a_draft_is_not_announced(channel, master, red, blue):
    start_duel(master, red, blue, draft=True)
    assert channel.texts() == []


def test_a_long_verdict_stays_within_the_limit(channel, master, headhunters, naughty):
    crowd = [CharacterFactory(name=f"{'*' * 90}{n}") for n in range(30)]
    brawl = play_all(master, start_brawl(master, headhunters, naughty, present=(crowd, ())), STOP)
    wounds = [aftermath.wound(brawl.date, 2, 0, character=each, zone="head", health=1) for each in crowd]
    aftermath.apply(master, brawl.pk, brawl.revision, wounds=wounds)
    (text,) = channel.texts()
    assert 1500 < len(text) <= 2000
    assert text.endswith(f"/encounters/{brawl.pk}/>")


def test_a_429_is_waited_out(channel, master, red, blue):
    channel.answers.append((429, b'{"retry_after": 1.25}'))
    start_duel(master, red, blue)
    first, second = channel.texts()
    assert (first, channel.waits) == (second, [1.25])


def test_a_404_ends_all_posting(channel, master, red, blue):
    channel.answers.append((404, b"{}"))
    play_all(master, start_duel(master, red, blue), Move("pass"))
    assert len(channel.texts()) == 1


def test_moves_are_stored_while_the_webhook_hangs(channel, master, red, blue):
    channel.open.clear()
    duel = play_all(master, start_duel(master, red, blue), *KNOCKOUT)
    assert (duel.move_count, len(channel.received) <= 1) == (5, True)
    channel.open.set()
    assert len(channel.texts()) == 6


def test_a_dead_webhook_loses_no_move(channel, master, red, blue):
    channel.server.shutdown()
    channel.server.server_close()
    duel = play_all(master, start_duel(master, red, blue), Move("pass"))
    assert (channel.texts(), fresh(duel).move_count, len(channel.waits)) == ([], 1, 2 * discord.TRIES)
