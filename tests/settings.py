"""The product's settings, in a home that goes away with the test run."""

import gc
import os
import tempfile

gc.set_threshold(50_000)
_home = tempfile.TemporaryDirectory(prefix="lexweave-tests-")
os.environ.update(
    LEXWEAVE_HOME=_home.name,
    LEXWEAVE_SECRET_KEY="only for tests",
    LEXWEAVE_ENCODER="",
    LEXWEAVE_RERANKER="",
    LEXWEAVE_STORAGE="",
    LEXWEAVE_URL="",
    # The other tests would leave a training job no processor.
    LEXWEAVE_NICE_WORKERS="false",
    LEXWEAVE_OIDC_ISSUER="",
    DATABASE_URL=os.environ.get("LEXWEAVE_TEST_DATABASE_URL", ""),
    REDIS_URL=os.environ.get("LEXWEAVE_TEST_REDIS_URL", ""),
)

from lexweave.platform.settings import *  # noqa: E402, F403

if not os.environ["DATABASE_URL"]:
    # pytest-django takes only Django's own backend for SQLite, and would make a file's name for each process.
    DATABASES["default"]["TEST"] = {"NAME": ":memory:"}  # noqa: F405

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Each test client would otherwise list every static file first.
WHITENOISE_AUTOREFRESH = True
