"""One-time links: joining, taking over a character, resetting a password and creating the first admin."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from combat import access
from combat.models import Character
from combat.rules.refusal import Refusal

from .models import Invitation, Role, User

Purpose = Invitation.Purpose
RESET_DAYS = 2


def pending() -> QuerySet[Invitation]:
    return Invitation.objects.filter(used_at=None, expires_at__gt=timezone.now())


def invite(master: User, days: int, character: Character | None = None) -> str:
    return _issue(Purpose.JOIN, days, created_by=master, character=character)


@transaction.atomic
def invite_for_unclaimed(master: User, days: int) -> list[tuple[Character, str]]:
    unclaimed = Character.objects.active().filter(player=None)
    return [(character, invite(master, days, character)) for character in unclaimed]


@transaction.atomic
def reset_link(maker: User, user: User) -> str:
    access.require(access.may_reset_password(maker, user))
    withdraw(pending().filter(purpose=Purpose.RESET, user=user))
    return _issue(Purpose.RESET, RESET_DAYS, created_by=maker, user=user)


def first_admin_link() -> str | None:
    return None if _admin_exists() else _issue(Purpose.FIRST_ADMIN, RESET_DAYS)


def withdraw(invitations: QuerySet[Invitation]) -> None:
    invitations.update(expires_at=timezone.now())


def find(token: str, *, lock: bool = False) -> Invitation:
    rows = Invitation.objects.select_for_update() if lock else Invitation.objects.all()
    invitation = rows.filter(token_hash=_hash(token)).first()
    if invitation is None:
        raise Refusal("This link isn't known. Check that all of it was copied.")
    if invitation.used_at or (invitation.purpose == Purpose.FIRST_ADMIN and _admin_exists()):
        raise Refusal("This link has already been used. If that wasn't you, ask a master for a new one.")
    if invitation.expired or not _maker_still_may(invitation):
        raise Refusal("This link has expired. Ask a master for a new one.")
    return invitation


@contextmanager
def using(token: str) -> Iterator[Invitation]:
    """Spend the link together with whatever the block writes."""
    with transaction.atomic():
        invitation = find(token, lock=True)
        yield invitation
        invitation.used_at = timezone.now()
        invitation.save()


def welcome(invitation: Invitation, user: User) -> None:
    if invitation.purpose == Purpose.FIRST_ADMIN:
        user.role = Role.ADMIN
    user.save()
    if invitation.character_id:
        character = Character.objects.select_for_update().get(pk=invitation.character_id)
        character.player = user
        character.save_as(user)
        # Another link to the same character would take it away again.
        withdraw(pending().filter(character=character).exclude(pk=invitation.pk))


def _maker_still_may(invitation: Invitation) -> bool:
    """A reset link made for a player must not open the account once its holder is a master."""
    maker = invitation.created_by
    if maker is None:
        return True
    return access.may_reset_password(maker, invitation.user) if invitation.user else access.is_master(maker)


def _admin_exists() -> bool:
    return User.objects.filter(role=Role.ADMIN, is_active=True).exists()


def _issue(purpose: str, days: int, **fields: object) -> str:
    token = secrets.token_hex(20)  # no `_` or `-`, which chat programs cut off or read as markup
    expires_at = timezone.now() + timedelta(days=days)
    Invitation.objects.create(purpose=purpose, token_hash=_hash(token), expires_at=expires_at, **fields)
    return reverse("use_link", args=[token])


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
