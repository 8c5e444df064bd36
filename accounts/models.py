from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth import models as auth
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    PLAYER = "player", _("Player")
    MASTER = "master", _("Master")
    ADMIN = "admin", _("Admin")


class UserManager(auth.UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        # Phones capitalise the first letter of a name.
        found = self.filter(username=username).first() or self.filter(username__iexact=username).first()
        if found is None:
            raise self.model.DoesNotExist
        return found

    def create_superuser(
        self, username: str, email: str | None = None, password: str | None = None, **extra: Any
    ) -> "User":
        return super().create_superuser(username, email, password, **extra | {"role": Role.ADMIN})


class User(auth.AbstractUser):
    role = models.CharField(_("role"), max_length=10, choices=Role, default=Role.PLAYER)
    language = models.CharField(_("language"), max_length=10, choices=settings.LANGUAGES, blank=True)
    time_zone = models.CharField(_("time zone"), max_length=64, blank=True)

    objects: ClassVar[UserManager] = UserManager()

    REQUIRED_FIELDS: ClassVar[list[str]] = []

    class Meta:
        ordering = ["username"]
        verbose_name = _("user")
        verbose_name_plural = _("users")

    def save(self, *args: Any, **kwargs: Any) -> None:
        # The role is the one source; Django's own flags follow it.
        self.is_staff = self.role != Role.PLAYER
        self.is_superuser = self.role == Role.ADMIN
        super().save(*args, **kwargs)


class Invitation(models.Model):
    """A link that works once. Only a hash of its token is kept."""

    class Purpose(models.TextChoices):
        JOIN = "join"
        RESET = "reset"
        FIRST_ADMIN = "first_admin"

    purpose = models.CharField(max_length=12, choices=Purpose)
    token_hash = models.CharField(max_length=64, unique=True)
    character = models.ForeignKey("combat.Character", models.CASCADE, null=True, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    created_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.purpose} {self.pk}"

    @property
    def expired(self) -> bool:
        return self.expires_at <= timezone.now()
