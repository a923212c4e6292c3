"""Schemathesis against the OpenAPI document, on the sample: `python -m benchmarks.fuzzing [embedded | services]`."""

import subprocess
import sys
from pathlib import Path

from benchmarks.common import empty_site
from benchmarks.load import STACKS
from tests.site import wait_for

# These would take the token away, or make the site call an address that the fuzzer made up.
LEFT_OUT = ["DELETE /api/v1/me/token/", "PUT /api/v1/surveys/server/"]
# Things are first tried while they exist, so that most requests get past the 404, and are deleted only afterwards.
ROUNDS = [("--exclude-method", "DELETE"), ("--include-method", "DELETE")]
# Things of the sample.
CONFIG = """
[parameters]
"path.id" = 1
"path.provision_pk" = 3
"path.tag_pk" = 1
"path.question_pk" = 1
"path.cell_pk" = 1
"path.number" = 1
"""


def fuzz(stack: str) -> int:
    with STACKS[stack](), empty_site() as site:
        site.environment.update(LEXWEAVE_ENCODER="", LEXWEAVE_REQUESTS_PER_MINUTE="1000000")
        with site.start("--demo").api("fuzzer") as api:
            wait_for(lambda: all(job["finished_at"] for job in api.get("jobs/").json()["results"]), 600)
            (schema := site.home.with_suffix(".json")).write_bytes(api.get("schema/").content)
            (config := site.home.with_suffix(".toml")).write_text(CONFIG)
        command = [
            *(Path(sys.executable).with_name("schemathesis"), "--config-file", config, "run", schema),
            *("--url", site.url, "--header", f"Authorization: {api.headers['Authorization']}"),
            *("--checks", "not_a_server_error", "--phases", "coverage,fuzzing", "--max-examples", "25", "--seed", "0"),
            *(option for name in LEFT_OUT for option in ("--exclude-name", name)),
        ]
        status = max(subprocess.call([*command, *arguments], cwd=site.home.parent) for arguments in ROUNDS)
        print(site.log.read_text() if status else "", file=sys.stderr)
        return status


if __name__ == "__main__":
    sys.exit(max(map(fuzz, sys.argv[1:] or STACKS)))
