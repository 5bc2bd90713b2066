"""Real Chromium: the one on the PATH, or else Playwright's own."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
# A class reaches the server by a name over plain HTTP, which browsers treat as insecure.
CLASSROOM = "classroom.test"


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, NAMES)), None),
            args=["--disable-quic", f"--host-resolver-rules=MAP {CLASSROOM} 127.0.0.1"],
        )
        yield browser
        browser.close()
