"""python -m scripts.release_fixtures CHECKOUT

CHECKOUT holds release 0.1.0, with its own .venv. The script drives that release's page, and so uses
that release's internal names.
"""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

from tests.chromium import chromium

from . import links, runs, tabs
from .release import FIXTURES, Release, write_json

MANUAL = FIXTURES.parent / "manual"
BLOCK = re.compile(r"^```(?:python|sh|console|toml)\n.*?^```\n", re.MULTILINE | re.DOTALL)


def record_lesson(release: Release) -> None:
    steps = []
    (listed,) = (each for each in release.lessons() if each["name"] == "every-key")
    for number in range(1, listed["steps"] + 1):
        step = {"lesson": "every-key", "step": number}
        opened = release.api("lessons/open", **step)
        run = opened["run"]
        for change in [*opened["changes"], {"step": opened["goal"]["update"], "settings": {}}]:
            run = release.api("train", run=run, steps=change["step"] - run["step"])["run"]
            for path, value in change["settings"].items():
                section, key = path.split(".")
                run["spec"][section][key] = value
        found = release.api("lessons/check", **step, run=run)
        # A right answer, and one that is a little too far off.
        guesses = [float(a.replace("−", "-")) + 0.02 * i for i, a in enumerate(found["answers"])]
        found = release.api("lessons/check", **step, run=run, guesses=guesses)
        del opened["curves"], opened["asked"]
        tab = release.visit(f"#lesson=every-key&step={number}")
        start = tab.text("stage")
        tab.finish_lesson_step()
        page = {"from_stage": start, "to_stage": tab.text("stage"), "updates": tab.text("updates")}
        steps.append({"opened": opened, "run": run, "guesses": guesses, "found": found} | page)
    write_json(FIXTURES / "lessons" / "every-key.shown.json", steps)


def copy_manual(checkout: Path) -> None:
    """The code blocks of each page, and the example files that they name."""
    (MANUAL / "examples").mkdir(parents=True, exist_ok=True)
    for page in checkout.glob("docs/*.md"):
        if blocks := BLOCK.findall(page.read_text(encoding="utf-8")):
            (MANUAL / page.name).write_text("\n".join(blocks), encoding="utf-8")
    for example in checkout.glob("examples/*.py"):
        shutil.copy(example, MANUAL / "examples")
    (MANUAL / "penguins.csv").write_bytes(runs.penguins(48))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("checkout", type=Path)
    checkout = parser.parse_args().checkout.resolve()
    copy_manual(checkout)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        release = Release(checkout, browser, Path(folder))
        with release.serving("serve", "--lessons", str(FIXTURES / "lessons")):
            runs.record(release)
            links.record(release)
            tabs.record(release)
            record_lesson(release)
        with release.serving("show", str(checkout / "examples" / "two_layer_net.py")):
            runs.record_own_model(release)


if __name__ == "__main__":
    main()
