"""Guarding sign-ins, and getting people back in."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from annotator.actions.accounts import digest_of
from annotator.actions.audit import audit
from annotator.actions.projects import withdraw_invitations_of
from annotator.errors import Refusal
from annotator.models import Entry, SignInAttempt, User
from annotator.models.accounts import is_imported_author

MOST_ATTEMPTS = 10
WINDOW = timedelta(minutes=15)


class ResetTokens(PasswordResetTokenGenerator):
    """A token is signed for its maker, and works only while they are a site admin with the same password."""

    def check_token(self, user: Any, token: str | None) -> bool:
        admins = User.objects.filter(is_site_admin=True, is_active=True)
        return any(_signer(admin).check_token(user, token) for admin in [None, *admins])


def count_attempt(username: str) -> None:
    """Count an attempt before its password is checked, so that guesses sent all at once count too."""
    SignInAttempt.objects.filter(at__lt=timezone.now() - WINDOW).delete()
    attempt = SignInAttempt.objects.create(digest=_digest(username))
    if SignInAttempt.objects.filter(digest=attempt.digest, pk__lte=attempt.pk).count() > MOST_ATTEMPTS:
        attempt.delete()
        raise Refusal("There have been too many failed attempts for this username. Wait 15 minutes.")


def record_sign_in(user: User, action: str = "user.sign-in") -> None:
    SignInAttempt.objects.filter(digest=_digest(user.username)).delete()
    audit(user, None, action)


def record_failed_sign_in(username: str) -> None:
    audit(User.objects.filter(username__iexact=username).first(), None, "user.sign-in-failed")


def reset_path(admin: User | None, user: User) -> str:
    """A link that sets a new password: once, within a day. It also opens a closed account."""
    if is_imported_author(user.username):
        raise Refusal("That is the author of imported work, and not an account.")
    audit(admin, None, "user.reset-link", member=user.pk)
    return reverse("reset", args=[urlsafe_base64_encode(b"%d" % user.pk), _signer(admin).make_token(user)])


@transaction.atomic
def finish_reset(user: User) -> None:
    """Whoever knew the old password may have made tokens and invitations, or linked their own sign-on."""
    User.objects.filter(pk=user.pk).update(is_active=True, identity=None)
    user.tokens.all().delete()
    withdraw_invitations_of(user, user)
    record_sign_in(user, "user.reset")


@transaction.atomic
def change_account(admin: User, user: User, **flags: bool) -> None:
    if user == admin:
        raise Refusal("Ask another site admin to change your own account.")
    for name, value in flags.items():
        setattr(user, name, value)
    if not user.is_active:
        # This also voids any reset link.
        user.set_unusable_password()
        user.tokens.all().delete()
        withdraw_invitations_of(admin, user)
        user.readings.exclude(held_until=None).update(held_until=None)
        Entry.objects.filter(sent_to=user).update(sent_to=None)
    user.save()
    action = "user.change" if user.is_active else "user.close"
    audit(admin, None, action, {"is_site_admin": user.is_site_admin}, member=user.pk)


def _signer(admin: User | None) -> PasswordResetTokenGenerator:
    signer = PasswordResetTokenGenerator()
    signer.key_salt = f"reset link from {admin.pk} {admin.password}" if admin else "reset link from the shell"
    return signer


def _digest(username: str) -> str:
    # Folded at least as far as either database folds a username.
    return digest_of(username.upper().casefold())
