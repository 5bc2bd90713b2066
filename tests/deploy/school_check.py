"""The shipped nginx configuration, in front of two servers. `make test-school` runs this."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from string import Template

import pytest

from tests.browser.page import LAPTOP, LabPage
from tests.chromium import CLASSROOM, chromium
from tests.servers import free_port, running, wait_until_healthy

SHIPPED = Path(__file__).parents[2] / "deploy" / "nginx.conf"
NOTE_ANY_OUTAGE = """void lab.store.watch(
    (state) => state.trouble, (text) => text?.includes("isn't answering") && console.error(text))"""
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def nginx(folder, prefix, servers):
    port = free_port()
    site = Template(SHIPPED.read_text()).safe_substitute(
        LAB_PORT=f"127.0.0.1:{port}",
        LAB_PREFIX=prefix,
        LAB_SERVERS=" ".join(f"server 127.0.0.1:{server.port};" for server in servers),
    )
    paths = " ".join(f"{name}_temp_path {folder}/{name};" for name in TEMPORARY)
    top = f"daemon off; master_process off; pid {folder}/pid; error_log {folder}/log; events {{}}"
    (folder / "nginx.conf").write_text(f"{top} http {{ {paths}\n{site} }}")
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-c", folder / "nginx.conf"]) as process:
        try:
            wait_until_healthy(f"http://127.0.0.1:{port}{prefix}/")
            yield f"http://{CLASSROOM}:{port}{prefix}"
        finally:
            process.terminate()


@pytest.mark.parametrize("prefix", ["", "/school/lab"])
def test_every_learner_goes_on_to_the_same_bits_when_a_server_is_killed(prefix, tmp_path, api):
    replica = ("serve", "--allow-host", CLASSROOM)
    with (
        running(*replica) as doomed,
        running(*replica) as survivor,
        nginx(tmp_path, prefix, [doomed, survivor]) as address,
        chromium() as browser,
    ):
        learners = [LabPage(browser.new_page(viewport=LAPTOP)) for _ in range(3)]
        for seed, lab in enumerate(learners):
            lab.page.goto(f"{address}#net.seed={seed}")
            lab.settle().press("Play").wait_for("lab.state.run.step > 100")
            lab.evaluate(NOTE_ANY_OUTAGE)
        doomed.process.kill()
        for seed, lab in enumerate(learners):
            lab.wait_for(f"lab.state.run.step > {int(lab.text('updates')) + 500}")
            run = json.loads(lab.press("Pause").evaluate("JSON.stringify(lab.state.run)"))
            alone = api("start", spec={"net": {"seed": seed}})["run"]
            while alone["step"] < run["step"]:
                alone = api("train", run=alone, steps=run["step"] - alone["step"])["run"]
            assert (run, lab.errors) == (alone, [])
    assert f"127.0.0.1:{doomed.port}" in (tmp_path / "log").read_text()
