"""Signing in, joining by invitation, and one's own account."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import auth
from django.contrib.auth import views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm, PasswordChangeForm
from django.contrib.auth.validators import ASCIIUsernameValidator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy

from annotator import access
from annotator.actions import accounts, signing_in
from annotator.actions.audit import audit
from annotator.errors import Refusal
from annotator.models import Project, User


class SignInForm(AuthenticationForm):
    error_messages = {"invalid_login": "That username and password do not match."}

    def clean(self) -> dict[str, Any]:
        username = self.cleaned_data.get("username", "")
        try:
            signing_in.count_attempt(username)
            return super().clean()
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None
        except forms.ValidationError:
            signing_in.record_failed_sign_in(username)
            raise


class JoinForm(BaseUserCreationForm):
    username = forms.CharField(
        max_length=100,
        validators=[ASCIIUsernameValidator()],
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )

    class Meta:
        model = User
        fields = ["name", "username"]
        labels = {"name": "Your name"}

    def clean_username(self) -> str:
        others = User.objects.exclude(pk=self.instance.pk)
        if others.filter(username__iexact=self.cleaned_data["username"]).exists():
            raise forms.ValidationError(
                "That username is taken. If it is yours, sign in or ask for a reset link."
            )
        return self.cleaned_data["username"]


class SignIn(views.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def form_valid(self, form: Any) -> HttpResponse:
        signing_in.record_sign_in(form.get_user())
        return super().form_valid(form)

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(fresh=not User.objects.filter(is_site_admin=True).exists(), **context)


class SignOut(views.LogoutView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        audit(access.signed_in(request), None, "user.sign-out")
        return super().post(request, *args, **kwargs)


class Reset(views.PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    success_url = reverse_lazy("sign-in")
    token_generator = signing_in.ResetTokens()

    def get_form(self, form_class: Any = None) -> Any:
        return _with_short_help(super().get_form(form_class))

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        signing_in.finish_reset(form.user)
        return response


def sign_in_settings(request: HttpRequest) -> dict[str, Any]:
    return {"idle_seconds": settings.IDLE_SECONDS, "has_single_sign_on": bool(settings.OIDC_ISSUER)}


@login_not_required
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = accounts.find_invitation(secret)
    if invitation is None:
        return render(request, "accounts/join.html", status=404)
    archived = accounts.account_to_reopen(invitation, request.POST.get("username", ""))
    form = _with_short_help(JoinForm(request.POST if request.method == "POST" else None, instance=archived))
    known = request.user if isinstance(request.user, User) else None
    if request.method == "POST" and (known or form.is_valid()):
        user = known or form.save(commit=False)
        try:
            accounts.accept_invitation(invitation, user)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            auth.login(request, user)
            signing_in.record_sign_in(user)
            own = (
                [invitation.project] if invitation.project else Project.objects.filter(memberships__user=user)
            )
            return redirect("home", own[0].pk) if len(own) == 1 else redirect("projects")
    return render(request, "accounts/join.html", {"invitation": invitation, "form": form})


def account(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    form = _with_short_help(PasswordChangeForm(user, request.POST if request.method == "POST" else None))
    if changed := form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        audit(user, None, "user.password")
    context = {"form": form, "changed": changed, "tokens": user.tokens.order_by("pk")}
    return render(request, "accounts/account.html", context)


def _with_short_help(form: Any) -> Any:
    for name, field in form.fields.items():
        field.help_text = "At least 10 characters." if name.endswith("password1") else ""
        field.widget.attrs.pop("autofocus", None)
    return form
