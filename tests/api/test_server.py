"""Starting the server, and who may use it."""

import os
import subprocess
import sys

import httpx
import pytest

from tests.servers import COMMAND, running


@pytest.mark.parametrize("path", ["", "healthz", "static/main.js", "openapi.json", "nowhere"])
@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "a@localhost", "["])
def test_a_foreign_host_is_refused_on_every_path(client, path, host):
    response = client.get(path, headers={"host": host})
    assert (response.status_code, response.json()["error"]["code"]) == (400, "foreign_host")


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:1", "127.0.0.1:8000", "[::1]:8000"])
def test_loopback_names_are_served(client, host):
    assert client.get("healthz", headers={"host": host}).status_code == 200


def test_options_add_a_name_and_a_site_that_may_frame_the_page():
    options = ("--allow-host", "Lab.test", "--allow-frame", "https://school.test")
    with running("serve", *options) as server:
        allowed, other = (
            httpx.get(server.url, headers={"host": host}, trust_env=False)
            for host in ("lab.test:80", "other.test")
        )
    assert (allowed.status_code, other.status_code) == (200, 400)
    assert allowed.headers["content-security-policy"].endswith("https://school.test")


@pytest.mark.parametrize(
    "headers",
    [{"origin": "http://other.example"}, {"origin": "null"}, {"sec-fetch-site": "cross-site"}],
)
def test_another_sites_page_can_neither_make_it_work_nor_read(client, headers):
    response = client.post("api/start", json={}, headers=headers)
    assert response.status_code == 403
    assert "access-control-allow-origin" not in client.get("/", headers=headers).headers


def test_the_page_may_load_only_from_its_own_server_and_revalidates(client):
    assert client.get("/").headers["content-security-policy"].startswith("default-src 'self';")
    script = client.get("static/main.js")
    assert script.headers["cache-control"] == "no-cache"
    again = client.get("static/main.js", headers={"if-none-match": script.headers["etag"]})
    assert again.status_code == 304


def test_a_taken_port_is_said_plainly(server):
    command = [*COMMAND, "--no-browser", "--port", str(server.port)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode != 0
    assert result.stderr.startswith(f"Port {server.port} is already in use")


def test_the_browser_is_opened_at_the_page(tmp_path):
    opener = tmp_path / "opener"
    opener.write_text(f"#!{sys.executable}\nimport sys\nprint('opened', sys.argv[1])")
    opener.chmod(0o755)
    options = {
        "stdout": subprocess.PIPE,
        "text": True,
        "env": os.environ | {"BROWSER": str(opener)},
    }
    with subprocess.Popen([*COMMAND, "--port", "0"], **options) as process:
        announced, opened = process.stdout.readline(), process.stdout.readline()
        process.terminate()
    assert opened.startswith("opened http://127.0.0.1:")
    assert opened.split()[1] in announced
