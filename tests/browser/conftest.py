import pytest

from tests.browser.page import LAPTOP, LabPage
from tests.chromium import chromium


# Playwright keeps an event loop running, so it is closed before other folders' tests begin.
@pytest.fixture(scope="package")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def visit(browser, server):
    """`visit("#net.hidden=8")` opens a fresh page. Any error in its console fails the test."""
    opened = []

    def open_page(fragment="", url=None, **options):
        context = browser.new_context(**({"viewport": LAPTOP} | options))
        lab = LabPage(context.new_page())
        opened.append((context, lab))
        lab.url = url or server.url
        lab.page.goto(lab.url + fragment)
        return lab.settle()

    yield open_page
    for context, _ in opened:
        context.close()
    assert [error for _, lab in opened for error in lab.errors] == []
