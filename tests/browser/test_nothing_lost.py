"""Random sequences of what users do. `SEEDS=3,4,5` tries others.

After each action, Python replays what the browser has stored. The tab's own record must give the
run on screen, and every run that was ever trained must lie on the way of a recent one.
"""

import json
import os
import random
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from tests.browser.page import LabPage

SEEDS = [int(seed) for seed in os.environ.get("SEEDS", "1,2").split(",")]
RUN = "{run: lab.state.run, cursor: lab.state.cursor, sample: lab.state.sample}"
STORE = """(async () => {
    const load = (name) => import(new URL(`static/files/${name}.js`, location.href));
    const [{ storedRun, tidy }, { tab }] = await Promise.all(["database", "tab"].map(load));
    const listed = (await tidy()).filter((entry) => entry.listed);
    const runs = await Promise.all(listed.map(({ id }) => storedRun(id)));
    const held = tab.shown && (await storedRun(tab.shown))?.moment;
    return { held, recent: runs.map((run) => run.moment.history) };
})()"""
HELD_IS_CURRENT = f"""await {STORE}.then(({{ held }}) => {{
    const brief = ({{ history, step, cursor, sample }}) =>
        JSON.stringify([history.spec, history.changes, step, cursor, sample]);
    return !history.state?.run || (held && brief(held) === brief(lab.moment));
}})"""


class User:
    def __init__(self, lab, api, seed):
        self.lab, self.api, self.random = lab, api, random.Random(seed)
        self.url, self.context, self.tabs = lab.url, lab.page.context, [lab]
        self.trained = []
        self.replays = {}

    def screen(self):
        return self.lab.settle().evaluate(RUN)

    def in_lesson(self):
        return self.lab.page.locator("#lesson .step").is_visible()

    def edit(self):
        pick = self.random.choice
        intents = [
            f"edit('b1', [0], {self.random.random()})",
            f"set({{'train.lr': {pick([0.03, 0.2, 0.5])}}})",
            f"set({{'net.hidden': [{pick([2, 3, 5])}]}})",
            "reset()",
            f"store.set({{sample: {pick([1, 3])}}})",
        ]
        self.lab.evaluate(f"void lab.{pick(intents)}")

    def edit_the_past(self):
        self.lab.evaluate("void lab.travel(Math.floor(lab.state.run.step / 2), 2)")
        self.lab.settle().type_rate(str(self.random.choice([0.07, 0.4])))

    def undo(self):
        self.lab.page.keyboard.press(self.random.choice(["Control+z"] * 3 + ["Control+Shift+z"]))

    def play(self):
        self.lab.play_until(self.screen()["run"]["step"] + 3, "normal")
        # A lesson's run can be had from the lesson again, so only the user's own are listed.
        if not self.in_lesson():
            self.trained.append(self.screen()["run"])

    def lesson(self):
        """Into a lesson by its link, two other actions there, and out by Network."""
        own = self.screen()
        self.follow(self.random.choice(["", "?elsewhere"]), "#lesson=7-xor&step=3")
        expect(self.lab.page.locator("#lesson h2")).to_have_text("A bend")
        for action in self.random.sample([self.play, self.reload, self.edit, self.server_down], 2):
            self.lab.settle()
            action()
            self.check()
        self.lab.press("Network")
        assert self.screen() == own

    def follow(self, query, fragment):
        page = self.lab.page
        page.goto(f"{self.url}{query}{fragment}" if query else page.url.split("#")[0] + fragment)

    def link(self):
        seed = self.random.randrange(1000)
        self.follow(self.random.choice(["", f"?from={seed}"]), f"#net.hidden=3&net.seed={seed}")
        self.lab.wait_for(f"lab.state.run?.spec.net.seed === {seed}")
        assert self.screen()["run"]["step"] == 0

    def reload(self):
        before = self.screen()
        self.lab.page.reload()
        assert self.screen() == before

    def second_tab(self):
        """Change to the other tab, and go on there with a recent run, perhaps the first tab's."""
        if len(self.tabs) == 1:
            self.tabs.append(LabPage(self.context.new_page()))
            self.tabs[1].page.goto(self.url)
        self.tabs.reverse()
        self.lab = self.tabs[0].settle()
        if rows := self.recent_rows():
            self.open_row(self.random.choice(rows))
            if self.in_lesson():
                self.lab.press("Network")
        else:
            self.lab.button("Close").click()

    def server_down(self):
        """A change that the server never hears of, and a reload that ends on an error page."""
        before = self.screen()
        self.context.set_offline(True)
        self.lab.evaluate("void lab.edit('b1', [0], 0.125)")
        with suppress(Error):
            self.lab.page.reload()
        self.lab.page.wait_for_url("chrome-error:**")
        self.context.set_offline(False)
        with suppress(Error):  # Chromium may be reloading by itself.
            self.lab.page.reload()
        before["run"]["params"]["b1"][0] = 0.125
        assert self.screen() == before

    def recent_rows(self):
        self.lab.choose("Recent runs")
        dialog = self.lab.page.get_by_role("dialog")
        expect(dialog).to_contain_text("the last 30 runs for 7 days")
        return dialog.get_by_role("listitem").all()

    def open_row(self, row):
        current = row.locator("[aria-current]").count()
        self.lab.evaluate("void (window.replaced = lab.state.history)")
        row.get_by_role("button").click()
        if not current:
            self.lab.wait_for("lab.state.history !== window.replaced")
        self.lab.settle()

    def replay(self, history, step, changed=True):
        """From the first weights. Unless `changed`, it stops before the changes of `step`."""
        changes = [each for each in history["changes"] if each["step"] < step + changed]
        request = {"spec": history["spec"], "checkpoint": history["checkpoints"][0]}
        request |= {"changes": changes, "step": step}
        key = json.dumps(request)
        if key not in self.replays:
            self.replays[key] = self.api("replay", **request)
        return self.replays[key]

    def assert_reached(self, histories):
        for run in self.trained:
            long_enough = [h for h in histories if h["checkpoints"][-1]["step"] >= run["step"]]
            found = (self.replay(history, run["step"], False) for history in long_enough)
            assert any(reply["run"]["params"] == run["params"] for reply in found)

    def stored(self, expression):
        return json.loads(self.lab.evaluate(f"JSON.stringify({expression})"))

    def check(self):
        lab, screen = self.lab, self.screen()
        lab.wait_for(HELD_IS_CURRENT, seconds=20)
        store = self.stored(f"await {STORE}")
        self.assert_reached(store["recent"])
        if not (held := store.get("held")):
            assert (screen["run"]["step"], screen["cursor"], screen["sample"]) == (0, 0, 0)
            return
        reply = self.replay(held["history"], held["step"])
        assert screen == {"run": reply["run"], "cursor": held["cursor"], "sample": held["sample"]}
        assert lab.text("updates") == str(held["step"])
        assert float(lab.text("loss")) == pytest.approx(reply["metrics"]["train_loss"], abs=1e-4)
        rate = float(lab.page.get_by_test_id("lr").input_value())
        assert rate == reply["run"]["spec"]["train"]["lr"]

    def open_every_recent_run(self):
        """Opening a run moves it to the top, so the last row is always one not yet seen."""
        histories, rows = [], self.recent_rows()
        for _ in rows:
            self.open_row(rows[-1])
            self.check()
            histories.append(self.stored("lab.state.history"))
            self.recent_rows()
        return histories


@pytest.mark.parametrize("seed", SEEDS)
def test_the_screen_is_the_held_run_and_no_trained_run_is_lost(visit, api, seed):
    user = User(visit(), api, seed)
    actions = [user.play, user.edit, user.undo] * 3 + [user.edit_the_past, user.second_tab] * 2
    actions += [user.lesson, user.link, user.reload, user.server_down]
    user.random.shuffle(actions)
    for action in [user.play, *actions]:
        print(action.__name__)
        action()
        user.check()
    user.assert_reached(user.open_every_recent_run())
    assert [error for tab in user.tabs for error in tab.errors] == []
