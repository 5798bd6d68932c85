"""Accounts, invitations and API tokens."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta
from itertools import chain, count

from django.db import IntegrityError, transaction
from django.utils import timezone

from annotator.actions.audit import audit
from annotator.actions.locks import lock
from annotator.actions.projects import grant
from annotator.errors import Refusal
from annotator.formats.cells import storable
from annotator.models import ApiToken, Invitation, Project, Role, User

INVITATION_LIFE = timedelta(days=7)


def digest_of(secret: str) -> str:
    # The secrets are long and random, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@transaction.atomic
def invite_first_admin() -> str | None:
    """A new secret for creating the site admin, in place of any earlier one; None once there is one."""
    if User.objects.filter(is_site_admin=True).exists():
        return None
    Invitation.objects.filter(project=None).delete()
    return _new_invitation(Role.values)[1]


@transaction.atomic
def invite(
    user: User, project: Project, *, roles: Sequence[str], invitee: str = ""
) -> tuple[Invitation, str]:
    # The role may have been taken away since the request was let in.
    lock(user)
    if not any(
        Role.ADMIN in own.roles for own in project.memberships.filter(user=user, user__is_active=True)
    ):
        raise Refusal("You are no longer an admin of this project.")
    invitation, secret = _new_invitation(roles, project=project, invitee=invitee, made_by=user)
    audit(user, project.pk, "member.invite", {"roles": invitation.roles}, invitation=invitation.pk)
    return invitation, secret


def find_invitation(secret: str) -> Invitation | None:
    return Invitation.objects.filter(digest=digest_of(secret), expires_at__gt=timezone.now()).first()


def account_to_reopen(invitation: Invitation, username: str) -> User | None:
    """The first admin may have come in an archive, and has nobody to ask for a reset link."""
    closed = User.objects.filter(is_active=False, username__iexact=storable(username).strip())
    return None if invitation.project else closed.first()


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> None:
    """Use the invitation up. `user` may be new and unsaved."""
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise Refusal("This link has just been used.")
    if invitation.project is None:
        user.is_site_admin = user.is_active = True
    try:
        user.save()
    except IntegrityError:
        raise Refusal("That username is taken.") from None
    # The first admin takes over the projects that the demo and the command line have made.
    for project in [invitation.project] if invitation.project else Project.objects.all():
        grant(project, user, invitation.roles)
        audit(user, project.pk, "member.join", {"roles": invitation.roles}, invitation=invitation.pk)


def free_username(wanted: str) -> str:
    names = chain([wanted], (f"{wanted}-{number}" for number in count(2)))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())


@transaction.atomic
def create_token(user: User, *, name: str) -> tuple[ApiToken, str]:
    secret = secrets.token_urlsafe(32)
    token = ApiToken.objects.create(user=user, name=name, digest=digest_of(secret))
    audit(user, None, "token.create", token=token.pk)
    return token, secret


@transaction.atomic
def revoke_token(token: ApiToken) -> None:
    audit(token.user, None, "token.revoke", token=token.pk)
    token.delete()


def _new_invitation(roles: Sequence[str], **fields: object) -> tuple[Invitation, str]:
    secret = secrets.token_urlsafe(24)
    invitation = Invitation.objects.create(
        digest=digest_of(secret),
        roles=[role for role in Role.values if role in roles],
        expires_at=timezone.now() + INVITATION_LIFE,
        **fields,
    )
    return invitation, secret
