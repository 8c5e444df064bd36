from datetime import timedelta

from django.utils import timezone

from combat.models import Wound
from combat.rules.moves import Move
from tests.factories import WoundFactory
from tests.fights import KNOCKOUT, RECOVERY, STOP, WORKED_BRAWL, fresh, play_all, start_brawl
from tests.pages import HTMX, form_with, submit, text_of


def review(client, encounter, **changes):
    return submit(client, f"/encounters/{encounter.pk}/review/", "revision", **{"action": "apply"} | changes)


def test_the_master_edits_the_proposal_and_applies_it_once(as_, master, duel, blue):
    client, url = as_(master), f"/encounters/{play_all(master, duel, *KNOCKOUT, RECOVERY).pk}/review/"
    page = client.get(url)
    assert "34 / 34 10 / 34" in text_of(page)
    key = f"c{blue.pk}"
    edits = {
        f"{key}-0-health": 5,
        f"{key}-1-permanent": "on",
        f"{key}-1-permanent_points": 2,
        f"{key}-hospital_days": 0,
    }
    data = form_with(page, "revision") | edits
    assert "34 / 34 17 / 34" in text_of(client.post(url, data, headers=HTMX))
    assert not Wound.objects.exists()
    client.post(url, data | {"action": "apply"})
    assert "already been settled" in text_of(client.post(url, data | {"action": "apply"}, follow=True))
    assert [(w.zone, w.health, w.permanent_points, w.hospital_until) for w in blue.wounds.order_by("pk")] == [
        ("throat", 5, 0, None),
        ("head", 12, 2, None),
    ]


def test_a_missing_recovery_roll_is_made_on_the_review_page(as_, master, duel):
    client = as_(master)
    page = client.get(f"/encounters/{play_all(master, duel, *KNOCKOUT).pk}/review/")
    page = client.post(
        f"/encounters/{duel.pk}/move/?review", form_with(page, "move") | {"typed": "20"}, follow=True
    )
    assert "Light: 2 days to recover" in text_of(page)


def test_a_debilitating_blow_is_marked_only_if_the_master_chooses(as_, master, duel, blue):
    client = as_(master)
    play_all(master, duel, Move("attack", zone="head", blow="debilitating", total=16), KNOCKOUT[1], STOP)
    review(client, duel)
    assert not blue.wounds.exists()
    submit(client, f"/encounters/{duel.pk}/take-back/", "reason", reason="It left a mark")
    review(client, duel, **{f"c{blue.pk}-0-zone": "head"})
    assert (blue.wounds.get().health, blue.condition().status) == (0, "hurt")


def test_casualties_must_add_up_and_those_present_can_be_wounded(as_, master, headhunters, naughty, red):
    brawl = play_all(
        master, start_brawl(master, headhunters, naughty, present=([red], [])), *WORKED_BRAWL, STOP
    )
    client, wound = as_(master), {f"c{red.pk}-0-zone": "head", f"c{red.pk}-0-health": 3}
    assert "add up to 59, but the men downed are 58" in text_of(
        review(client, brawl, **{"f1-gone": 1}, **wound)
    )
    assert not red.wounds.exists()
    review(client, brawl, **{"f1-gone": 1, "f1-resting": 46}, **wound)
    assert red.condition().health == 27
    page = text_of(client.get(naughty.get_absolute_url()))
    for expected in ("442 / 499", "Resting 46", "In hospital 11", "Members: 500 → 499"):
        assert expected in page


def test_a_review_of_a_fight_that_has_changed_applies_nothing(as_, master, duel):
    seen = play_all(master, duel, *KNOCKOUT, RECOVERY).revision
    play_all(master, duel, Move("undo"), Move("recovery", side=1, total=1))
    review(as_(master), duel, revision=seen)
    assert (fresh(duel).stage, Wound.objects.count()) == ("awaiting", 0)


def test_sparring_closes_with_no_effect(as_, master, duel, blue):
    review(as_(master), play_all(master, duel, *KNOCKOUT), action="no_effect")
    assert (fresh(duel).stage, blue.condition().health, blue.condition().pending) == ("closed", 34, 0)


def test_the_ward_and_the_sheets_history(as_, master, red):
    client, url = as_(master), red.get_absolute_url()
    submit(client, f"{url}wound/", "zone", zone="left_leg", health=6, description="Fell off a bus")
    submit(client, f"{url}admit/", "until", reason="Observation")
    submit(client, f"{url}status/", "note", note="Limping")
    assert "Red In hospital Health 24 / 30" in text_of(client.get("/ward/"))
    client.post(f"{url}discharge/")
    client.post(f"{url}heal/", {"wound": red.wounds.get(zone="left_leg").pk})
    page = text_of(client.get(url))
    for expected in (
        "Fit Health 30 / 30",
        "New wound: Left leg, 6 health",
        "Status note: — → Limping",
        "· gm",
    ):
        assert expected in page


def test_a_wounds_dates_can_be_changed_but_not_into_nonsense(as_, master):
    client, wound = as_(master), WoundFactory()
    url = f"/wounds/{wound.pk}/"
    assert "before it was inflicted" in text_of(submit(client, url, "zone", recovers_at="2001-01-01T00:00"))
    later = (timezone.now() + timedelta(days=40)).replace(second=0, microsecond=0)
    submit(client, url, "zone", recovers_at=f"{later:%Y-%m-%dT%H:%M}")
    assert wound.character.condition().recovers_at == later
