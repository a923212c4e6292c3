"""`lexweave up` as real processes."""

import os
import re
import socket
import subprocess
import sys
import zipfile

import httpx
import psutil
import pytest

from lexweave.platform import supervisor
from lexweave.platform.cli import site as site_commands
from lexweave.platform.demo.loading import load_sample
from lexweave.platform.worker import claim_device
from tests.samples import ROOT
from tests.site import Site, finished_job, gone, wait_for

pytestmark = pytest.mark.processes


@pytest.fixture
def unpacked_wheel(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "wheel")
    return str(tmp_path / "wheel")


def trainers(api):
    return [worker["name"] for worker in api.get("workers/").json()["results"] if "train" in worker["queues"]]


@pytest.mark.either_stack
def test_the_wheel_serves_the_demo_a_dead_worker_is_replaced_and_nothing_outlives_the_supervisor(
    tmp_path, unpacked_wheel
):
    with Site(tmp_path / "home", PYTHONPATH=unpacked_wheel).start("--demo") as site, site.api("ada") as api:
        assert site.first_password
        assert {finished_job(api, job["pk"])["status"] for job in api.get("jobs/").json()["results"]} == {"done"}
        answer = api.post("predictions/", json={"model": "demo", "fact": "The father has been denied weekend visits."})
        assert "Aldermoor Code:7-302" in [statute["label"] for statute in answer.json()["statutes"]]
        for path in ("/login/", "/static/lexweave/site.css", "/static/django_htmx/htmx-2.min.js"):
            assert httpx.get(site.url + path, trust_env=False).status_code == 200
        assert "登录" in httpx.get(f"{site.url}/login/", headers={"Accept-Language": "zh"}, trust_env=False).text
        assert (site.home / "secret_key").stat().st_mode & 0o077 == 0

        before = trainers(api)
        psutil.Process(int(re.findall(r"\d+", before[0])[0])).kill()
        assert wait_for(lambda: trainers(api) not in ([], before))
        children = psutil.Process(site.process.pid).children(recursive=True)
        site.process.kill()
        assert wait_for(lambda: gone(children), 30)
        assert "Traceback" not in site.log.read_text()


def test_a_second_start_brings_back_neither_the_sample_nor_a_password(admin, cli, monkeypatch, capsys):
    monkeypatch.setattr(supervisor, "supervise", lambda listener, announce: announce())
    load_sample(lambda order: None)
    cli("demo", "remove")
    site_commands.up(port=0, demo=True)
    assert "Log in with your account" in capsys.readouterr().out
    assert cli("show", "jurisdictions") == []


@pytest.mark.parametrize(
    ("has_gpu_queue", "setting", "device"),
    [(False, "", "cpu"), (False, "auto", "cpu"), (False, "cuda", "cuda"), (True, "auto", "auto")],
)
def test_a_worker_off_the_gpu_queue_leaves_the_gpu_alone_unless_told(monkeypatch, has_gpu_queue, setting, device):
    monkeypatch.setenv("LEXWEAVE_DEVICE", setting)
    uses_gpu = claim_device(has_gpu_queue=has_gpu_queue)
    assert (os.environ["LEXWEAVE_DEVICE"], uses_gpu) == (device, device != "cpu")


def test_a_taken_port_gets_one_clear_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is already in use" in cli("up", "--port", port, fails=True)


def test_commands_started_together_on_a_new_home_all_work(tmp_path):
    site = Site(tmp_path / "home")
    commands = [site.popen("user", "add", name, "--role", "analyst", stdout=subprocess.DEVNULL) for name in "ab"]
    assert [command.wait() for command in commands] == [0, 0]


@pytest.mark.either_stack
def test_the_web_process_imports_no_heavy_library(tmp_path):
    script = (
        "import sys, lexweave.platform.wsgi, lexweave.platform.urls, lexweave.platform.cli.commands;"
        "print(*{'torch', 'gensim', 'sklearn', 'jieba', 'numba'} & set(sys.modules))"
    )
    environment = Site(tmp_path / "home").environment
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).strip() == ""


@pytest.mark.either_stack
def test_behind_a_tls_proxy_djangos_deployment_check_is_clean(tmp_path):
    site = Site(tmp_path / "home", LEXWEAVE_URL="https://law.example.org")
    check = site.popen("check", "--deploy", "--fail-level", "WARNING", stdout=subprocess.PIPE)
    assert "no issues (0 silenced)" in check.communicate()[0]


@pytest.mark.either_stack
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a process's memory")
def test_past_a_workers_limit_an_allocation_fails_and_the_process_lives():
    script = (
        "import lexweave.platform.wsgi; from lexweave.platform.worker import limit_memory; limit_memory(1)\n"
        "try: bytearray(2**31)\n"
        "except MemoryError: print('refused')"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "refused\n"
