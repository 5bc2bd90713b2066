"""Real Chromium: the one on the PATH, or else Playwright's own."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
# A class reaches the server by a name over plain HTTP, which browsers treat as insecure.
CLASSROOM = "classroom.test"
# The address bar's pop-ups cost more than the page, for each window. The list replaces Playwright's
# own, so it also names what would change an address or call another host.
UNWANTED = (
    *(
        "WebUIOmniboxPopup",
        "WebUIOmniboxAimPopup",
        "WebUIOmniboxFullPopup",
        "PreloadTopChromeWebUI",
    ),
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "PaintHolding", "AimEnabled"),
    *("MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"),
)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, NAMES)), None),
            args=[
                "--disable-quic",
                f"--disable-features={','.join(UNWANTED)}",
                f"--host-resolver-rules=MAP {CLASSROOM} 127.0.0.1",
            ],
        )
        yield browser
        browser.close()
