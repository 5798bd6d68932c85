"""Django's settings. Everything that an operator sets comes from the environment: see docs/running.md."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.utils.functional import SimpleLazyObject

from annotator.home import HOME, secret_key

# Before numpy loads. Training's vectors are too short to share out, and threads that wait for them spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/, static/ and frontend/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE / "assets" if (PACKAGE / "assets").is_dir() else PACKAGE.parent

PUBLIC_URL = os.environ.get("CHARTLIGHT_URL", "").rstrip("/")
REDIS_URL = os.environ.get("REDIS_URL", "")
IDLE_SECONDS = 60 * float(os.environ.get("CHARTLIGHT_IDLE_MINUTES") or 15)
OIDC_ISSUER = os.environ.get("CHARTLIGHT_OIDC_ISSUER", "")
OIDC_CLIENT_ID = os.environ.get("CHARTLIGHT_OIDC_CLIENT_ID", "")
OIDC_CLIENT_SECRET = os.environ.get("CHARTLIGHT_OIDC_CLIENT_SECRET", "")

# Lazy, so that commands without a database write nothing to the home folder.
SECRET_KEY = os.environ.get("CHARTLIGHT_SECRET_KEY") or SimpleLazyObject(secret_key)

SQLITE: Any = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": HOME / "chartlight.sqlite3",
    "OPTIONS": {
        # A transaction that starts as a reader cannot wait for the write lock, and fails instead.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    },
}
DATABASES = {
    "default": dj_database_url.config(conn_max_age=60, conn_health_checks=True)
    if os.environ.get("DATABASE_URL")
    else SQLITE
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "annotator",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "annotator.middleware.keep_private",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "annotator.middleware.sign_out_when_idle",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "annotator.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "annotator.views.accounts.sign_in_settings",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "annotator.views.figures",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static", ("frontend", ASSETS / "frontend")]
WHITENOISE_USE_FINDERS = True
# Browsers revalidate, so an upgrade never mixes old modules with new ones.
WHITENOISE_MAX_AGE = 0
# A font's version is in its path, and text is not drawn until it has loaded.
WHITENOISE_IMMUTABLE_FILE_TEST = r"\.woff2$"

AUTH_USER_MODEL = "annotator.User"
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "projects"
LOGOUT_REDIRECT_URL = "sign-in"
SESSION_COOKIE_NAME = "chartlight_session"
SESSION_COOKIE_AGE = 12 * 60 * 60
CSRF_COOKIE_NAME = "chartlight_csrf"

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# Of a request other than a file. Room for underlining the whole of the longest note.
DATA_UPLOAD_MAX_MEMORY_SIZE = 20_000_000

TIME_ZONE = "UTC"
USE_I18N = False

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotator.api.authentication.BearerAuthentication",
        "annotator.api.authentication.PageAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["annotator.api.parsing.BoundedJSONParser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotator.api.parsing.answer_error",
    # An error may quote a lone surrogate, which UTF-8 cannot hold.
    "UNICODE_JSON": False,
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Chartlight",
    "DESCRIPTION": "Offsets are code points within a note, end excluded. Errors are `{detail, fields}`.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    # Generated clients name their types after these, so a released name stays.
    "ENUM_NAME_OVERRIDES": {
        "TaskEnum": "annotator.models.Task",
        "AssignmentStateEnum": "annotator.models.Reading.State",
        "ShowEnum": "annotator.queries.records.FILTER_NAMES",
        "FormShowEnum": "annotator.queries.form_records.FILTER_NAMES",
        "MissingEnum": "annotator.models.Missing",
        "GivenReasonEnum": "annotator.models.GIVEN_REASONS",
        "AnswerTypeEnum": "modeling.forms.answer_types.KINDS",
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "annotator.logs.DiscreetFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Refused requests are routine, and an invitation's address is a secret.
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
