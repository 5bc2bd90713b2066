"""The page, as a test drives it."""

import json
from pathlib import Path

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
LAPTOP = {"width": 1366, "height": 650}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


class LabPage:
    def __init__(self, page):
        self.page = page
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        page.on("console", self._note)

    def _note(self, message):
        # Chromium logs every refused or failed request, and tests cause those on purpose.
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.errors.append(message.text)

    def settle(self):
        """Wait until the lab is paused, with nothing left to fetch."""
        self.page.wait_for_selector("body[data-settled]", state="attached")
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def choose(self, name):
        """An item of the File menu."""
        self.button("File").click()
        self.button(name).click()

    def press(self, name, times=1):
        for _ in range(times):
            self.button(name).click()
        return self if name == "Play" else self.settle()

    def text(self, testid):
        return self.page.get_by_test_id(testid).inner_text()

    def type_rate(self, text):
        field = self.page.get_by_test_id("lr")
        field.fill(text)
        field.press("Enter")
        field.blur()

    def play_until(self, updates, speed="max"):
        self.page.get_by_label("Speed", exact=True).select_option(speed)
        self.press("Play")
        self.wait_for(f"lab.state.run.step >= {updates}")
        return self.press("Pause")

    def evaluate(self, expression):
        """A JavaScript expression's value, with the page's `lab` in scope."""
        return self.page.evaluate(f"async () => {{ {self._with_lab} return {expression}; }}")

    def call(self, name, /, **request):
        """The reply of the page's own Python. Its bits may differ from those of another."""
        reply = self.page.evaluate(
            """async ([name, request]) => {
                const { call } = await import("./static/core/call.js");
                const { toJson } = await import("./static/core/wire.js");
                return toJson(await call(name, JSON.parse(request)));
            }""",
            [name, json.dumps(request)],
        )
        return json.loads(reply)

    def wait_for(self, condition, seconds=60):
        held = self.page.evaluate(
            f"""async () => {{ {self._with_lab}
                for (const end = Date.now() + {1000 * seconds}; Date.now() < end; ) {{
                    if ({condition}) return true;
                    await new Promise((wake) => setTimeout(wake, 10));
                }}
            }}"""
        )
        assert held, f"Never came true: {condition}"

    _with_lab = "const { lab } = await import(new URL('static/main.js', location.href));"

    def serious_findings(self):
        """What axe counts as serious or critical."""
        self.page.evaluate(AXE.read_text(encoding="utf-8"))
        return [
            (found["id"], [node["target"] for node in found["nodes"]][:5])
            for found in self.page.evaluate("axe.run()")["violations"]
            if found["impact"] in ("serious", "critical")
        ]
