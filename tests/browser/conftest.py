from pathlib import Path

import pytest

from tests.browser.page import LAPTOP, LabPage
from tests.chromium import chromium
from tests.servers import hosting

SITE = Path(__file__).parents[2] / "site"


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_doors"):
        metafunc.parametrize("door", ["server", "site"], indirect=True)


@pytest.fixture(scope="session")
def site():
    """The address of what `make site` wrote."""
    assert (SITE / "index.html").is_file(), "There is no site to test. Run make site."
    with hosting(SITE) as url:
        yield url


@pytest.fixture
def door(request):
    """The address that `visit` opens: the server's, and for a test of `both_doors` the site's."""
    if getattr(request, "param", "server") == "site":
        return request.getfixturevalue("site")
    return request.getfixturevalue("server").url


# Playwright keeps an event loop running, so it is closed before other folders' tests begin.
@pytest.fixture(scope="package")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def visit(browser, door):
    """`visit("#net.hidden=8")` opens a fresh page. Any error in its console fails the test."""
    opened = []

    def open_page(fragment="", url=None, routes=None, **options):
        # The site would otherwise copy itself into each test's cache.
        usual = {"viewport": LAPTOP, "service_workers": "block"}
        context = browser.new_context(**(usual | options))
        for pattern, handle in (routes or {}).items():
            context.route(pattern, handle)
        lab = LabPage(context.new_page())
        opened.append((context, lab))
        lab.url = url or door
        lab.page.goto(lab.url + fragment)
        if not url:  # On the site, a test's short waits would otherwise include Python's start.
            lab.settle().page.wait_for_selector("#python", state="hidden", timeout=90_000)
        return lab.settle()

    yield open_page
    for context, _ in opened:
        context.close()
    assert [error for _, lab in opened for error in lab.errors] == []
