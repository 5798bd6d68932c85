"""People, and the secrets that let them in. Only a secret's digest is stored."""

from functools import cached_property
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from annotator.models.projects import Membership, Project, Role

# The author of imported work has a name in brackets as their username, which nobody can choose.
_AUTHOR_PREFIX, _AUTHOR_SUFFIX = "(", ")"


def is_imported_author(username: str) -> bool:
    return username.startswith(_AUTHOR_PREFIX)


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)

    def accounts(self) -> models.QuerySet["User"]:
        """Everyone but the authors of imported work."""
        return self.exclude(username__startswith=_AUTHOR_PREFIX).order_by("name", "pk")

    def imported_author(self, name: str = "") -> "User":
        """The author of work that was made elsewhere, created if need be. They can never sign in."""
        name = (name or "Imported").removeprefix(_AUTHOR_PREFIX).removesuffix(_AUTHOR_SUFFIX)[:100]
        username = _AUTHOR_PREFIX + name.lower()[:140] + _AUTHOR_SUFFIX
        defaults = {"name": name, "is_active": False, "password": "!"}
        return self.get_or_create(username=username, defaults=defaults)[0]


class User(AbstractBaseUser):
    """Someone who signs in or, when inactive, the author of imported work."""

    username = models.CharField(max_length=150, unique=True)
    name = models.CharField(max_length=150)
    is_active = models.BooleanField(default=True)
    is_site_admin = models.BooleanField(default=False, help_text="Creates projects and looks after accounts.")
    identity = models.CharField(
        max_length=64, blank=True, null=True, unique=True, help_text="A digest of their single sign-on."
    )

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="username_in_any_case")]

    @cached_property
    def only_admin_of(self) -> list[Project]:
        """The person's projects in which no other admin has an open account."""
        members = Membership.objects.filter(project__memberships__user=self)
        others = members.filter(user__is_active=True).exclude(user=self)
        covered = {each.project_id for each in others if Role.ADMIN in each.roles}
        own = self.memberships.exclude(project__in=covered).select_related("project")
        return [each.project for each in own.order_by("project__name") if Role.ADMIN in each.roles]


class Invitation(models.Model):
    """A one-time link into a project or, with no project, to becoming the first admin."""

    digest = models.CharField(max_length=64, unique=True)
    project = models.ForeignKey("Project", models.CASCADE, null=True, related_name="invitations")
    made_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="invitations_made")
    invitee = models.CharField(max_length=150, blank=True, help_text="Whom it is meant for.")
    roles = models.JSONField(default=list)
    expires_at = models.DateTimeField()


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)


class SignInAttempt(models.Model):
    """An attempt, kept until it succeeds or is old.

    The username is a digest: people mistype passwords there.
    """

    digest = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(default=timezone.now)
