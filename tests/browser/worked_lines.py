"""Reading the explanation's worked lines as a learner with a calculator would."""

import math
import re
from typing import NamedTuple

KEYS = {name: getattr(math, name) for name in ["exp", "sqrt", "tanh", "sin", "cos"]}
KEYS |= {"ln": math.log, "sign": lambda x: (x > 0) - (x < 0), "max": max, "abs": abs}
READ = """() => [...document.querySelectorAll("main .line:has(.result)")].map((line) => {
    const copy = line.cloneNode(true);
    for (const power of copy.querySelectorAll("sup")) power.prepend("**");
    const text = (part) => copy.querySelector(part)?.textContent ?? "";
    const terms = [...line.querySelectorAll(".term")].map((t) => [t.dataset.name, t.textContent]);
    return [text(".name"), text(".terms"), text(".result"), terms, line.textContent];
})"""


class Line(NamedTuple):
    name: str
    arithmetic: str
    result: str
    terms: list
    text: str


def lines_of(lab):
    return [Line(*each) for each in lab.page.evaluate(READ)]


def line_named(lab, name):
    return next(line for line in lines_of(lab) if line.name == name)


def calculate(text):
    for printed, typed in {"−": "-", "×": "*", "√": "sqrt", ", else": " else"}.items():
        text = text.replace(printed, typed)
    return eval(text, {"__builtins__": {}}, KEYS)


def rounds_to(value, text):
    """Whether `value` is the printed number, to its digits: four at least, as zeros are cut."""
    digits = max(4, len(re.sub(r"e.*|\D", "", text).strip("0")))
    return math.isclose(float(f"{value:.{digits}g}"), calculate(text), rel_tol=1e-13)


def confirm_arithmetic(lab):
    """Every line's printed terms give its printed result. Returns the lines."""
    lines = lines_of(lab)
    for line in lines:
        assert not re.search("NaN|undefined|Infinity|≈|≠", line.text), line.text
        assert not line.arithmetic or rounds_to(calculate(line.arithmetic), line.result), line.text
    return lines


def pick(lab, key):
    """Click the diagram's label for a key such as "W1.0.2", "value.1.0" or "loss"."""
    lab.page.locator(f'#diagram [data-pick="{key}"]').first.click()


def open_tab(lab, label, ready):
    lab.page.get_by_role("tab", name=label, exact=True).click()
    lab.page.locator(f"#explain {ready}").first.wait_for()
