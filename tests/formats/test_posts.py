import html
import re

import bbcode
import pytest
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from combat.formats import markup
from combat.formats.narration import log
from combat.formats.narration.lines import Line, Span, plain
from combat.models import Site
from combat.rules.moves import Move
from combat.services import aftermath
from tests.factories import CharacterFactory, WoundFactory
from tests.fights import KNOCKOUT, RECOVERY, STOP, WORKED_BRAWL, play_all, settle, start_duel
from tests.pages import parts_of
from tests.strategies import fights


class Forum(bbcode.Parser):
    REPLACE_COSMETIC = ()  # this library's own typography, such as a dash for two hyphens


RENDER = {
    "bbcode": Forum(replace_links=False, newline="\n").format,
    "markdown": MarkdownIt("commonmark").enable("strikethrough").render,
    "text": html.escape,
}


def shown(text, format_):
    return " ".join(
        html.unescape(re.sub(r"<[^>]+>", "", RENDER[format_](text).replace("</blockquote>", " ")))
        .replace("\u200b", "")
        .split()
    )


def post(client, encounter, **query):
    return parts_of(client.get(f"/encounters/{encounter.pk}/post/", query))


@pytest.mark.parametrize("format_", RENDER)
def test_a_rendered_post_shows_the_numbers_of_the_log(client, master, brawl, format_):
    play_all(master, brawl, *WORKED_BRAWL)
    page = client.get(brawl.get_absolute_url()).text
    told = re.sub(r"<[^>]+>", " ", " ".join(re.findall(r'<div class="told">(.*?)</div>', page, re.S)))
    (part,) = post(client, brawl, format=format_)
    text = shown(part, format_)
    assert re.findall(r"\d+", text.split("Turn 1")[1].split("Men standing:")[0]) == re.findall(
        r"\d+", html.unescape(told)
    )
    for expected in (
        "Headhunters 570, Naught Forty 242",
        "Next: Both firms roll",
        brawl.seal,
        brawl.get_absolute_url(),
    ):
        assert expected in text


@pytest.mark.parametrize("format_", RENDER)
@pytest.mark.parametrize(
    "name", ["Ana [B]", "*Zé*", "@everyone", "[/b][url]x", "<b>_a_</b> &amp;", "1. # `x` \\"]
)
def test_names_stay_literal(client, master, red, format_, name):
    duel = start_duel(master, CharacterFactory(name=name), red, place=name)
    play_all(
        master, duel, Move("attack", total=9, narration=f"{name}\n- item\n> quote"), Move("stop", reason=name)
    )
    (part,) = post(client, duel, format=format_)
    text = shown(part, format_)
    assert f"{name} attacks with" in text
    assert f"no winner: {name}" in text
    assert "- item" in text
    assert "@everyone" not in part


@given(st.text(st.sampled_from("ab1 *_[]()<>&#`~|\\:@/-+=.!;"), min_size=1).filter(str.strip))
def test_any_text_stays_literal_in_any_style(text):
    text = " ".join(text.split())
    lines = [plain(text, kind) for kind in ("", "heading", "aside", "quote")]
    lines.append(Line((Span(text, "side0"), Span(" x"))))
    for format_ in ("bbcode", "markdown"):
        written = markup.MARKUPS[format_](["red", "blue"]).write(lines)
        assert shown(written, format_) == " ".join([text] * 5) + " x"


@pytest.mark.parametrize("language", ["en", "it", "pt-br"])
@given(fight=fights())
def test_bbcode_has_only_safe_tags_and_no_smileys(language, fight):
    with translation.override(language):
        lines = [line for turn in log.turns(fight.steps) for entry in turn.entries for line in entry.lines]
        text = markup.BBCode(["red", "blue"]).write([*lines, plain("Roll:Dodge (8) (c) 1:100:2 [x]")])
    assert set(re.findall(r"\[/?([\w*+]+)", text)) <= {"b", "i", "color", "quote", "url"}
    assert not re.search(r"\d\)|:\w|\(c\)", text)


def test_a_long_post_is_split_between_turns_into_numbered_parts(client, master, duel):
    Site.change(post_length=1000)
    play_all(master, duel, *[Move("attack", total=1), Move("defend", defence="dodge", total=9)] * 12)
    parts = post(client, duel)
    assert len(parts) > 2
    assert all(len(part) <= 1000 and f"Part {n} of {len(parts)}" in part for n, part in enumerate(parts, 1))
    assert all(part.count("Turn ") == part.count("attacks with") == part.count("Margin") for part in parts)
    assert re.findall(r"Turn (\d+)", "".join(parts)) == [str(n) for n in range(1, 13)]


def test_a_turn_too_long_for_one_post_is_cut_without_loss(client, master, duel):
    play_all(master, duel, Move("attack", total=1, narration="* " * 999))
    parts = post(client, duel, format="markdown")
    assert all(len(part) <= 2000 for part in parts)
    assert "".join(parts).count("\\*") == 999


def test_what_is_new_since_the_last_copy(as_, master, brawl):
    client = as_(master)
    play_all(master, brawl, *WORKED_BRAWL[:3])
    client.post(f"/encounters/{brawl.pk}/post/copied/", {"number": 3})
    play_all(master, brawl, Move("undo", reason="misread"), Move("defend", (1, 2, 3)))
    (part,) = post(client, brawl, what="new", format="text")
    assert "struck by gm in move 4: misread" in part
    assert "3, 2, 1" in part
    assert "Initiative" not in part


def test_the_last_exchange_and_one_turn(client, master, brawl):
    play_all(master, brawl, *WORKED_BRAWL)
    (last,) = post(client, brawl, what="last", format="text")
    assert ("45, 36" in last, "88, 56" in last) == (True, False)
    play_all(master, brawl, Move("initiative", (2, 9)), Move("attack", (77, 66)), Move("defend", (1, 1)))
    (turn,) = post(client, brawl, what="turn", turn=1, format="text")
    assert ("88, 56" in turn, "77, 66" in turn, "Headhunters 570, Naught Forty 242" in turn) == (
        True,
        False,
        True,
    )


def test_the_verdict_and_the_sheets(client, master, duel, brawl, blue, naughty):
    settle(master, play_all(master, duel, *KNOCKOUT, RECOVERY))
    settle(master, play_all(master, brawl, *WORKED_BRAWL, STOP))
    for url, expected in {
        f"/encounters/{duel.pk}/post/": "Blue · Throat: −12 health. Serious. In hospital until",
        f"/encounters/{brawl.pk}/post/": "Naught Forty: 11 men in hospital until",
        f"/characters/{blue.pk}/post/": "In hospital. Health: 10 of 34.",
        f"/firms/{naughty.pk}/post/": "Men available: 442 of 500.",
        "/ward/post/": "Blue\nIn hospital.",
        "/season/post/": "Headhunters: fought 1, won 0, lost 0, for 58, against 30.",
    }.items():
        assert expected in parts_of(client.get(url, {"what": "verdict", "format": "text"}))[0]


def test_the_site_sets_the_format_and_language_of_posts(client, db):
    Site.change(forum_format="markdown", post_language="it")
    sheet = WoundFactory().character
    (part,) = parts_of(client.get(f"/characters/{sheet.pk}/post/"))
    assert f"**{sheet.name}**" in part
    assert "Forza 3" in part


@pytest.mark.parametrize("what", ["all", "verdict"])
def test_a_closed_fight_calls_for_no_further_roll(client, master, duel, what):
    duel = play_all(master, duel, *KNOCKOUT)
    assert "Next: Blue rolls for recovery" in post(client, duel, what=what, format="text")[0]
    aftermath.close_with_no_effect(master, duel.pk, duel.revision)
    assert "Next:" not in post(client, duel, what=what, format="text")[0]
