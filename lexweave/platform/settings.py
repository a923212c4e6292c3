"""Everything that differs between sites comes from the environment; docs/deployment.md lists the variables."""

from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.conf import global_settings

from lexweave.platform.home import SECRET_KEY_FILE, home_path
from lexweave.platform.storage import bucket_at

env = environ.Env()
PACKAGE = Path(__file__).resolve().parent.parent
HOME = home_path()

DEBUG = False
_key_file = HOME / SECRET_KEY_FILE
SECRET_KEY = env.str("LEXWEAVE_SECRET_KEY", "") or (_key_file.read_text() if _key_file.exists() else "")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *env.list("LEXWEAVE_HOSTS", default=[])]

# Where a reverse proxy offers the site.
_public = urlsplit(env.str("LEXWEAVE_URL", ""))
if _public.hostname:
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
if _public.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "drf_spectacular",
    "rest_framework",
    "lexweave.pages",
    "lexweave.accounts",
    "lexweave.jobs",
    "lexweave.statutes",
    "lexweave.retrieval",
    "lexweave.annotation",
    "lexweave.screening",
    "lexweave.prediction",
    "lexweave.alignment",
    "lexweave.surveys",
    "lexweave.publishing",
    "lexweave.platform",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "lexweave.pages.middleware.SiteRules",
    "django.middleware.csrf.CsrfViewMiddleware",
    "lexweave.accounts.middleware.LoginRequired",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "lexweave.platform.audit.RecordAdminActions",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "lexweave.platform.urls"
FORM_RENDERER = "lexweave.pages.forms.Renderer"
CSRF_FAILURE_VIEW = "lexweave.pages.errors.stale_form"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PACKAGE / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.i18n",
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "lexweave.pages.templatetags.methods",
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.i18n",
                "lexweave.pages.templatetags.figures",
                "lexweave.pages.templatetags.form_tokens",
                "lexweave.pages.templatetags.words",
            ],
        },
    }
]

_SQLITE_OPTIONS = {
    # A deferred transaction that later writes fails at once when another holds the lock; an immediate one waits.
    "transaction_mode": "IMMEDIATE",
    "timeout": 120,
    "init_command": "PRAGMA journal_mode = WAL; PRAGMA secure_delete = FAST",
}
_embedded = {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "lexweave.sqlite3"}
_database: dict[str, Any] = env.db_url() if env.str("DATABASE_URL", "") else _embedded
if _database["ENGINE"].endswith("sqlite3"):
    _database["ENGINE"] = "lexweave.platform.sqlite"
    _database["OPTIONS"] = {**_SQLITE_OPTIONS, **_database.get("OPTIONS", {})}
if _database["ENGINE"].endswith("postgresql"):
    # Compiling a statement takes longer than any of ours runs.
    _database["OPTIONS"] = {"connect_timeout": 10, "options": "-c jit=off", **_database.get("OPTIONS", {})}
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

FILE_STORE = env.str("LEXWEAVE_STORAGE", "") or str(HOME / "files")
if "://" in FILE_STORE:
    STORAGES = {**global_settings.STORAGES, "default": bucket_at(FILE_STORE)}
else:
    MEDIA_ROOT = Path(FILE_STORE).expanduser().resolve()
CACHES = {
    # It holds the counts of requests. In Redis, the site would stop whenever that does.
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 10_000}},
    "vectors": {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": HOME / "cache",
        "TIMEOUT": None,
        "OPTIONS": {"MAX_ENTRIES": 12},
    },
}
STATIC_URL = "static/"
STATICFILES_DIRS = [PACKAGE / "static"]
# Served from the installed packages, so there is no collectstatic step to forget.
WHITENOISE_USE_FINDERS = True

DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 200

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# By name alone, a stranger could lock anyone out; by address alone, one person could lock out their office.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "lexweave.accounts.throttling.name_tried"
AXES_CLIENT_IP_CALLABLE = "lexweave.accounts.throttling.client_address"
AXES_LOCKOUT_CALLABLE = "lexweave.accounts.views.locked_out"
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_VERBOSE = False
REQUESTS_PER_MINUTE = env.int("LEXWEAVE_REQUESTS_PER_MINUTE", 6000)
OIDC = {name: env.str(f"LEXWEAVE_OIDC_{name.upper()}", "") for name in ("issuer", "client_id", "client_secret", "role")}
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
# Cookies ignore the port, and other Django sites on 127.0.0.1 use the default names.
SESSION_COOKIE_NAME = "lexweave_session"
CSRF_COOKIE_NAME = "lexweave_csrf"

TIME_ZONE = env.str("LEXWEAVE_TIME_ZONE", "UTC")
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [PACKAGE / "locale"]
LANGUAGE_COOKIE_NAME = "lexweave_language"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
FORMAT_MODULE_PATH = "lexweave.pages.dates"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "lexweave.accounts.tokens.HashedTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["lexweave.accounts.throttling.RequestRate"],
    "NUM_PROXIES": 1 if _public.hostname else 0,
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "lexweave.pages.paging.ApiPages",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    # Exports have a `format` parameter of their own.
    "URL_FORMAT_OVERRIDE": None,
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "lexweave.pages.errors.api_exception_handler",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Lexweave",
    "VERSION": "1",
    "ENUM_NAME_OVERRIDES": {
        "ModelEnum": "lexweave.prediction.api.versions.MODEL_NAMES",
        "MethodEnum": "lexweave.alignment.api.runs.METHOD_NAMES",
        "MatcherEnum": "lexweave.alignment.api.counterparts.MATCHER_NAMES",
        "ChooserEnum": "lexweave.surveys.models.Chooser.values",
        "CauseEnum": "lexweave.annotation.models.Cause",
        "DecisionCauseEnum": "lexweave.surveys.models.Cause.values",
    },
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "lexweave.platform.openapi.describe_errors",
        "lexweave.platform.openapi.describe_job_results",
        "lexweave.platform.openapi.offer_one_body",
        "lexweave.platform.openapi.describe_fractions",
    ],
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SERVE_INCLUDE_SCHEMA": False,
}

NICE_WORKERS = env.bool("LEXWEAVE_NICE_WORKERS", True)
BROKER_FILE = None if env.str("REDIS_URL", "") else HOME / "broker.sqlite3"
CELERY_BROKER_URL = f"sqlite:///{BROKER_FILE}" if BROKER_FILE else env.str("REDIS_URL")
CELERY_BROKER_TRANSPORT = "lexweave.jobs.broker:Transport" if BROKER_FILE else None
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
# A request does not wait for a broker that is away: the job is stored, and is sent again later.
CELERY_TASK_PUBLISH_RETRY_POLICY = {"max_retries": 1, "interval_start": 0}
CELERY_BROKER_TRANSPORT_OPTIONS = {} if BROKER_FILE else {"max_retries": 1, "socket_connect_timeout": 3}
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# Celery otherwise reconnects to the database around every task, which a prediction would wait for.
CELERY_DB_REUSE_MAX = 1000

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "lexweave.platform.logs.Discreet"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "level": "WARNING"}},
    "root": {"handlers": ["stderr"]},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "axes": {"level": "ERROR"}, "gensim": {"level": "ERROR"}},
}
