"""A checkout of the release: its command, its server and its page."""

import base64
import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
from playwright.sync_api import Browser, Page

from tests.servers import running

FIXTURES = Path(__file__).parents[2] / "tests" / "release" / "format-1"
LATER_UPDATES = 30
CURVES = ("step", "rate", "train_loss", "test_loss", "train_accuracy", "test_accuracy")


def write_json(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, separators=(",", ":")) + "\n", encoding="utf-8")


class Tab:
    def __init__(self, page: Page) -> None:
        self.page = page

    def settle(self) -> "Tab":
        self.page.wait_for_selector("body[data-settled]", state="attached")
        return self

    def read(self, expression: str) -> Any:
        """A JavaScript expression's value, with the page's `lab` in scope."""
        lab = "const { lab } = await import('./static/main.js');"
        source = f"async () => {{ {lab} return JSON.stringify(({expression}) ?? null); }}"
        return json.loads(self.page.evaluate(source))

    def do(self, *intents: str) -> "Tab":
        """Call what the page's controls call, such as `travel(40)`."""
        for intent in intents:
            self.read(f"void lab.{intent}")
            self.settle()
        return self

    def press(self, name: str) -> "Tab":
        self.page.get_by_role("button", name=name, exact=True).click()
        return self.settle()

    def text(self, testid: str) -> str:
        return self.page.get_by_test_id(testid).inner_text()

    def choose(self, button: str, name: str, content: bytes) -> None:
        with self.page.expect_file_chooser() as chooser:
            self.press(button)
        chooser.value.set_files({"name": name, "mimeType": "", "buffer": content})

    def upload(self, name: str, content: bytes) -> "Tab":
        self.choose("Your file…", name, content)
        self.press("Use this table")
        self.page.get_by_role("button", name="Columns and target…").wait_for()
        return self.settle()

    def open(self, content: bytes) -> "Tab":
        self.choose("Open", "run.json", content)
        self.page.get_by_text("Opened 'run.json'").wait_for()
        return self.settle()

    def save(self) -> bytes:
        with self.page.expect_download() as started:
            self.press("Save")
        return started.value.path().read_bytes()

    def finish_lesson_step(self) -> "Tab":
        button = self.page.locator("#lesson .actions button").last
        button.click()
        self.page.locator("#lesson .result h3").wait_for()
        return self.settle()

    def screen(self) -> dict[str, Any]:
        """The run on the screen, and its past."""
        state = self.read("lab.state")
        history = state["history"]
        return {
            "run": state["run"],
            "cursor": state["cursor"],
            "stage": self.text("stage"),
            "metrics": state["metrics"],
            "changes": history["changes"],
            "curves": {name: each for name, each in history["curves"].items() if name in CURVES},
        }

    def visits(self) -> list[dict[str, Any]]:
        """Where travel arrives: near the start, just after each change, and at the end."""
        history = self.read("lab.state.history")
        first, last = (history["checkpoints"][i]["step"] for i in (0, -1))
        starts = [first, *(change["step"] for change in history["changes"])]
        steps = {step + 2 for step in starts if step + 2 < last}
        if self.read("lab.state.run.step") < last:
            steps.add(last)
        visits = []
        for step in sorted(steps, reverse=True):
            run = self.do(f"travel({step})").read("lab.state.run")
            spec = {"train": run["spec"]["train"]}
            visits.append({"step": step, "spec": spec, "params": run["params"]})
        return visits


class Release:
    def __init__(self, checkout: Path, browser: Browser, folder: Path) -> None:
        self.checkout = checkout
        self.browser = browser
        self.folder = folder  # Commands run here, so that they can't import this tree's packages.
        self.program = [str(checkout / ".venv" / "bin" / "python"), "-m", "backprop_lab"]
        self.url = ""

    @contextmanager
    def serving(self, *args: str) -> Iterator[None]:
        with running(*args, command=self.program, cwd=self.folder) as server:
            self.url = server.url
            yield

    def command(self, *args: str) -> str:
        return subprocess.check_output([*self.program, *args], cwd=self.folder, text=True)

    def api(self, name: str, /, **body: object) -> Any:
        reply = httpx.post(f"{self.url}api/{name}", json=body, timeout=60, trust_env=False)
        return reply.raise_for_status().json()

    def lessons(self) -> Any:
        return httpx.get(f"{self.url}api/lessons", trust_env=False).json()["lessons"]

    def visit(self, fragment: str = "") -> Tab:
        """A tab in a fresh browser profile. The one before it is closed."""
        for context in self.browser.contexts:
            context.close()
        page = self.browser.new_context(reduced_motion="reduce").new_page()
        page.goto(self.url + fragment)
        return Tab(page).settle()

    def shown(self, tab: Tab) -> dict[str, Any]:
        """The screen, the run some updates later, and where travel arrives."""
        screen = tab.screen()
        reply = self.api("train?packed", run=screen["run"], steps=LATER_UPDATES)
        later = {key: reply["run"][key] for key in ("step", "epoch", "position", "params")}
        return screen | {"later": later, "visits": tab.visits()}


def to_base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
