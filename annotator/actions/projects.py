"""Projects and their members."""

from collections.abc import Sequence

from django.db import IntegrityError, transaction

from annotator.actions.audit import audit
from annotator.actions.locks import lock
from annotator.errors import Refusal
from annotator.models import Entry, Invitation, Membership, Project, Reading, Role, User


@transaction.atomic
def create_project(user: User | None, *, name: str, unit: str = Project.Unit.PATIENT) -> Project:
    """The creator gets every role; a project from the command line goes to the site admins."""
    if not 0 < len(name) <= 200:
        raise Refusal("A project's name has 1 to 200 characters.")
    try:
        project = Project.objects.create(name=name, unit=unit)
    except IntegrityError:
        raise Refusal(f"There is already a project called “{name}”.") from None
    for admin in [user] if user else User.objects.filter(is_site_admin=True):
        grant(project, admin, Role.values)
    audit(user, project.pk, "project.create")
    return project


def grant(project: Project, user: User, roles: Sequence[str]) -> None:
    """Add roles to those that the user has."""
    membership, _ = Membership.objects.get_or_create(project=project, user=user)
    membership.roles = [role for role in Role.values if role in roles or role in membership.roles]
    membership.save()


@transaction.atomic
def set_roles(user: User, membership: Membership, *, roles: Sequence[str]) -> None:
    if Role.ADMIN not in roles:
        _require_another_admin(membership)
        withdraw_invitations_of(user, membership.user, project=membership.project)
    if Role.REVIEWER not in roles:
        _take_back_records(membership)
    membership.roles = [role for role in Role.values if role in roles]
    membership.save()
    audit(
        user, membership.project_id, "member.change", {"roles": membership.roles}, member=membership.user_id
    )


@transaction.atomic
def remove_member(user: User, membership: Membership) -> None:
    """Remove a member. Their work stays, and the records that they held are free at once."""
    _require_another_admin(membership)
    withdraw_invitations_of(user, membership.user, project=membership.project)
    held = Reading.objects.filter(user=membership.user, entry__form__project=membership.project)
    held.update(held_until=None)
    _take_back_records(membership)
    audit(user, membership.project_id, "member.remove", member=membership.user_id)
    membership.delete()


@transaction.atomic
def withdraw_invitation(user: User, invitation: Invitation) -> None:
    audit(user, invitation.project_id, "member.uninvite", invitation=invitation.pk)
    invitation.delete()


def withdraw_invitations_of(user: User, maker: User, **where: Project) -> None:
    """An admin may have kept a link for themselves, so their invitations end with their authority."""
    lock(maker)
    for invitation in maker.invitations_made.filter(**where):
        withdraw_invitation(user, invitation)


def _take_back_records(membership: Membership) -> None:
    Entry.objects.filter(form__project=membership.project, sent_to=membership.user).update(sent_to=None)


def _require_another_admin(membership: Membership) -> None:
    lock(membership.project)
    others = membership.project.memberships.exclude(pk=membership.pk)
    if not any(Role.ADMIN in other.roles for other in others.filter(user__is_active=True)):
        raise Refusal("A project needs an admin. Give someone else that role first.")
