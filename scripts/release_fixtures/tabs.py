"""The browser's storage, as tabs leave it."""

from typing import Any

from tests.release.storage import dump_tab

from .release import FIXTURES, Release, Tab, to_base64, write_json
from .runs import POINTS, penguins

AUTOSAVE_MS = 1500


def pin(tab: Tab) -> dict[str, Any]:
    tab.press("Compare").page.get_by_role("tab", name="Pinned runs").click()
    tab.press("Pin this run").page.wait_for_timeout(AUTOSAVE_MS)
    return tab.press("Network").screen()


def keep(release: Release, name: str, tab: Tab, shown: dict[str, Any]) -> None:
    tab.page.wait_for_timeout(AUTOSAVE_MS)
    write_json(FIXTURES / "tabs" / f"{name}.json", dump_tab(tab.page, release.url))
    tab.page.go_back()
    if name == "in-lesson":
        tab.settle().press("Network")
    shown |= release.shown(tab.settle())
    write_json(FIXTURES / "tabs" / f"{name}.shown.json", shown)


def record(release: Release) -> None:
    tab = release.visit("#lesson=2-softmax").finish_lesson_step()
    tab.page.goto(f"{release.url}?own-run#net.hidden=2")
    pins = {"Run A": pin(tab.settle().do("travel(15)"))}
    tab.do("set({'train.optimizer': 'adam'})", "travel(25)", f"set({{'data.points': {POINTS}}})")
    pins["Run B"] = pin(tab.do("travel(30)"))
    tab.do("edit('b2', [1], -0.5)", "travel(40, 7)")
    keep(release, "built-in", tab, {"pins": pins})

    # No saved file has this table, so a server gets it only from the browser.
    table = penguins(33)
    tab = release.visit().upload("penguins.csv", table).do("set({'net.hidden': [2]})")
    pins = {"Run A": pin(tab.do("travel(10)"))}
    pins["Run B"] = pin(tab.do("set({'train.lr': 0.05})", "travel(20)"))
    keep(release, "table", tab.do("travel(28, 4)"), {"pins": pins, "file": to_base64(table)})

    tab = release.visit("#net.hidden=2").do("travel(12, 3)").press("Lessons")
    tab.page.locator("[data-lesson='7-xor']").click()
    tab.page.wait_for_url("**step=1")
    keep(release, "in-lesson", tab.settle(), {})
