"""A master's care of a sheet outside any fight."""

from datetime import datetime

from django.db import transaction
from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from accounts.models import User

from .. import access, labels
from ..models import Character, Wound


def patients() -> QuerySet[Character]:
    """Those in hospital first, in the order that they will leave."""
    now = timezone.now()
    # Starting from the open wounds keeps this quick on a site with years of healed ones.
    own = Wound.objects.open().filter(character=OuterRef("pk"))
    stays = own.filter(hospital_until__gt=now).order_by("-hospital_until").values("hospital_until")
    return (
        Character.objects.active()
        .filter(pk__in=Wound.objects.open().values("character"))
        .annotate(discharge=Subquery(stays[:1]))
        .order_by(F("discharge").asc(nulls_last=True), "folded_name")
    )


def leaving_by(moment: datetime) -> QuerySet[Character]:
    soon = Wound.objects.filter(hospital_until__range=(timezone.now(), moment)).values("character")
    return patients().filter(pk__in=soon, discharge__lte=moment)


@transaction.atomic
def keep_in_hospital(master: User, character: Character, until: datetime, reason: str = "") -> None:
    """Admit a character, or move the date of a stay that has begun."""
    now = timezone.now()
    stays = _open_wounds(master, character).filter(hospital_until__gt=now)
    for wound in stays.filter(hospital_until__gt=until):
        _end_stay(wound, until)
        wound.save_as(master, reason)
    if stays.filter(hospital_until=until).exists():
        return
    # A longer stay mustn't slow a wound's healing, so it rides on a wound that outlasts it, or on its own.
    carrier = stays.filter(Q(recovers_at__gte=until) | Q(zone="", health=0)).first()
    carrier = carrier or Wound(character=character, health=0, description=reason, recovers_at=until)
    carrier.hospital_until, carrier.recovers_at = until, max(carrier.recovers_at, until)
    carrier.save_as(master, reason)


@transaction.atomic
def discharge(master: User, character: Character) -> None:
    now = timezone.now()
    for wound in _open_wounds(master, character).filter(hospital_until__gt=now):
        _end_stay(wound, now)
        wound.save_as(master, labels.DISCHARGED)


@transaction.atomic
def heal(master: User, character: Character, only: int | None = None) -> None:
    """Close one wound, or all of them. Points taken for good stay taken."""
    now = timezone.now()
    wounds = _open_wounds(master, character)
    for wound in wounds if only is None else wounds.filter(pk=only):
        wound.recovers_at, wound.inflicted_at = now, min(wound.inflicted_at, now)
        wound.hospital_until = wound.hospital_until and min(wound.hospital_until, now)
        wound.save_as(master, labels.HEALED)


def _end_stay(wound: Wound, moment: datetime) -> None:
    wound.hospital_until = moment
    if not wound.zone and not wound.health:  # it was only ever the stay
        wound.recovers_at = moment


def _open_wounds(master: User, character: Character) -> QuerySet[Wound]:
    access.require(access.is_master(master))
    return Wound.objects.open().filter(character=character).select_for_update()
