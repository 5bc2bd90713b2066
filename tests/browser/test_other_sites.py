"""A page of another site, in a real browser, can neither make the server work nor read from it."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.chromium import CLASSROOM
from tests.servers import running

TRY_EVERYTHING = """async (lab) => {
  const body = "{}", headers = { "content-type": "application/json" };
  const read = (request) => request.then((reply) => reply.text(), () => "");
  const loaded = (tag, path) => new Promise((resolve) => {
    const element = Object.assign(document.createElement(tag), { src: lab + path });
    element.onload = () => resolve("loaded");
    element.onerror = () => resolve("");
    document.body.append(element);
  });
  return Promise.all([
    read(fetch(lab + "api/start", { method: "POST", body, headers })),
    read(fetch(lab + "api/start", { method: "POST", body })),
    read(fetch(lab + "api/tables", { method: "POST", body: "x,y\\n1,a\\n2,b", mode: "no-cors" })),
    read(fetch(lab + "api/lessons")),
    read(fetch(lab + "openapi.json")),
    loaded("script", "api/lessons"),
    loaded("img", "static/icon.svg"),
  ]);
}"""
SUBMIT = """([action, policy]) => {
  document.head.append(Object.assign(document.createElement("meta"), {
    name: "referrer", content: policy,
  }));
  const form = Object.assign(document.createElement("form"), { action, method: "post" });
  document.body.append(form);
  form.submit();
}"""


class BlankPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("content-type", "text/html")
        self.end_headers()
        self.wfile.write(b"<!doctype html><body>Another site")

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def ports():
    """The other site's and the lab's."""
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), BlankPage) as other,
        running("serve", "--allow-host", CLASSROOM) as lab,
    ):
        threading.Thread(target=other.serve_forever, daemon=True).start()
        yield other.server_port, lab.port
        other.shutdown()


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


# To a plain-HTTP name, browsers send fewer of the headers that say who is asking.
hosts = pytest.mark.parametrize("host", ["127.0.0.1", CLASSROOM])


@hosts
def test_another_sites_script_reads_nothing_and_every_call_of_its_is_refused(page, ports, host):
    other, lab = (f"http://{host}:{port}/" for port in ports)
    page.goto(other)
    # The page isn't told the status of a reply that it may not read, but the browser's tools are.
    statuses, tools = [], page.context.new_cdp_session(page)
    tools.on("Network.responseReceivedExtraInfo", lambda reply: statuses.append(reply))
    tools.send("Network.enable")
    assert page.evaluate(TRY_EVERYTHING, lab) == [""] * 7
    tools.send("Network.disable")
    ours = [each["statusCode"] for each in statuses if "referrer-policy" in each["headers"]]
    assert sorted(ours) == [200] * 2 + [403] * 5  # The schema and the icon are sent, but withheld.

    page.goto(f"{lab}healthz")
    assert all(page.evaluate(TRY_EVERYTHING, lab)[:5]), "The lab's own page can do all of it."


@hosts
@pytest.mark.parametrize("policy", ["origin", "no-referrer"])
def test_another_sites_form_is_refused(page, ports, host, policy):
    other, lab = (f"http://{host}:{port}/" for port in ports)
    page.goto(other)
    with page.expect_response(f"{lab}api/tables") as reply:
        page.evaluate(SUBMIT, [f"{lab}api/tables", policy])
    assert reply.value.status == 403


def test_a_site_whose_name_is_pointed_at_the_learners_machine_is_refused(page, server):
    assert page.goto(f"http://{CLASSROOM}:{server.port}/").status == 400
