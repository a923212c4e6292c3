"""The manual's program, with a client that is generated from the site's own OpenAPI document."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.site import Site

MANUAL = Path(__file__).parents[2] / "docs" / "api.md"
SAMPLE = Path(__file__).parents[2] / "lexweave" / "platform" / "demo" / "sample"
GENERATOR = Path(sys.prefix) / "generator" / "bin" / "openapi-python-client"


@pytest.mark.either_stack
def test_a_generated_client_runs_the_example_of_the_manual(tmp_path):
    if not GENERATOR.exists():
        pytest.skip("no openapi-python-client, which `make test` installs")
    (program,) = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    (tmp_path / "decided.jsonl").write_bytes((SAMPLE / "cases.jsonl").read_bytes())
    (tmp_path / "config.json").write_text(json.dumps({"post_hooks": []}))
    with Site(tmp_path / "home").start() as site, site.api("ada") as api:
        (tmp_path / "schema.json").write_text(json.dumps(api.get("schema/").json()))
        generate = [GENERATOR, "generate", "--path", "schema.json", "--meta", "none", "--config", "config.json"]
        generated = subprocess.run(generate, cwd=tmp_path, check=True, capture_output=True, text=True)
        # It has no types for files such as workbooks, which a program reads as bytes.
        warnings = re.split(r"WARNING|Unable to", generated.stdout + generated.stderr)[1:]
        assert [warning for warning in warnings if "Unsupported content_type" not in warning] == []
        token = api.headers["Authorization"].removeprefix("Token ")
        environment = {**os.environ, "SITE": site.url, "TOKEN": token, "NO_PROXY": "127.0.0.1"}
        ran = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, capture_output=True)
    assert ran.returncode == 0, ran.stderr.decode()
    imported, statutes, refusal = ran.stdout.decode().splitlines()
    assert imported == f"{len((SAMPLE / 'cases.jsonl').read_text().splitlines())} cases"
    assert "Aldermoor Code:7-302" in statutes
    assert refusal == "not_found"
