"""Reading encounters: the list, a log, its live updates and its fight file."""

from typing import Any

from django.db.models import Subquery
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache

from .. import access
from ..formats import export
from ..formats.chart import Chart
from ..formats.narration import log
from ..forms.filters import EncounterFilter
from ..models import Encounter, Site, Stage
from ..rules import verify
from .board import Board, shared
from .http import number
from .paging import page_of
from .scoreboard import scoreboard


@access.allow(access.may_read)
def index(request: HttpRequest) -> HttpResponse:
    filters = EncounterFilter(request.GET, request.user)
    page = page_of(request, filters.qs.prefetch_related("fighters"))
    return render(request, "encounter/index.html", {"form": filters.form, "page": page})


@access.allow(access.may_read)
@never_cache
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    encounter = access.encounter_or_404(request.user, pk)
    return page(Board(request, encounter)) if encounter.started else unstarted(request, encounter)


def page(board: Board, status: int = 200, **more: Any) -> HttpResponse:
    """The whole page, or only what has changed if the board knows what the reader has."""
    template = "encounter/detail.html" if board.have is None else "encounter/update.html"
    return render(
        board.request, template, {"board": board, "encounter": board.encounter, **more}, status=status
    )


def unstarted(request: HttpRequest, encounter: Encounter) -> HttpResponse:
    context = {
        "encounter": encounter,
        "score": scoreboard(encounter, encounter.start()),
        "rules": encounter.start().rules,
        "may_accept": encounter.stage == Stage.CHALLENGE and access.may_accept(request.user, encounter),
        "board": Board(request, encounter),
    }
    return render(request, "encounter/unstarted.html", context)


@access.allow(access.anyone)  # whether the site is members-only comes with the poll's one query
def poll(request: HttpRequest, pk: int) -> HttpResponseBase:
    row = Encounter.objects.filter(pk=pk).values_list("revision", "stage", "seal", _MEMBERS_ONLY).first()
    if not access.may_read(request.user, members_only=bool(row[3]) if row else None):
        return access.turn_away(request)
    if row is None:
        raise Http404
    revision, stage, seal, _ = row
    if stage in access.UNLISTED:
        access.encounter_or_404(request.user, pk)
    have = number(request.GET, "have")
    if revision == number(request.GET, "revision"):
        return HttpResponse(status=204, headers={"Cache-Control": "no-store"})
    if have < 0 or stage in access.UNLISTED:
        return HttpResponse(headers={"HX-Refresh": "true", "Cache-Control": "no-store"})

    def update() -> str:
        board = Board(request, access.encounter_or_404(request.user, pk, started=True), have=have)
        return render_to_string(
            "encounter/update.html", {"board": board, "encounter": board.encounter}, request
        )

    html = update() if request.user.is_authenticated else shared((seal, pk, "poll", have), revision, update)
    return HttpResponse(html, headers={"Cache-Control": "no-store"})


_MEMBERS_ONLY = Subquery(Site.objects.values("members_only"))


@access.allow(access.may_read)
def at_move(request: HttpRequest, pk: int, move: int) -> HttpResponse:
    encounter = access.encounter_or_404(request.user, pk, started=True)
    if move > encounter.move_count:
        raise Http404
    fight = encounter.fight()
    step = fight.steps[move - 1] if move else None
    context = {
        "encounter": encounter,
        "url": encounter.get_absolute_url(),
        "move": move,
        "score": scoreboard(encounter, fight.state_after(move), present=False),
        "entry": step and log.Entry(fight.steps[(step.strikes or move) - 1]),
        "chart": Chart(fight, move),
    }
    return render(request, "encounter/at_move.html", context)


@access.allow(access.may_read)
def fight_file(request: HttpRequest, pk: int) -> HttpResponse:
    document = export.fight_file(access.encounter_or_404(request.user, pk))
    return JsonResponse(document, json_dumps_params={"ensure_ascii": False, "indent": 1})


@access.allow(access.may_read)
def check_dice(request: HttpRequest, pk: int) -> HttpResponse:
    encounter = access.encounter_or_404(request.user, pk, started=True)
    context: dict[str, Any] = {"encounter": encounter}
    if secret := encounter.public_secret:
        audit = verify.audit(encounter.fight(), secret, encounter.seal)
        context |= {"secret": secret, "audit": audit, "page": page_of(request, audit.checks, 200)}
    return render(request, "encounter/check_dice.html", context)
