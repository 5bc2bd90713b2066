"""The manual's examples run, its links lead somewhere, and what it quotes is the product's."""

import json
import re
import subprocess
from dataclasses import fields
from pathlib import Path

import pytest

from backprop_lab.limits import Limits
from tests.diagnosis.patient import Patient
from tests.manual import EXAMPLE, run_examples
from tests.servers import COMMAND

ROOT = Path(__file__).parents[1]
TOPS = "app", "nncore", "static", "templates", "tests", "benchmarks", "scripts"
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
}
BLOCK = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
SESSIONS = {
    session
    for text in PAGES.values()
    for session in re.findall(r"^```console\n\$ backprop-lab (.*?)\n(.*?)^```", text, re.M | re.S)
}
DIAGNOSES = re.findall(r"^\| (.*) \| `#(.*)` \|$", PAGES[ROOT / "docs/training.md"], re.M)


def page_named(name):
    return PAGES[ROOT / "docs" / name]


def anchors_of(path):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", path.read_text(encoding="utf-8")), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(PAGES[p])], ids=lambda p: p.name
)
def test_the_python_examples_run(page, server, tmp_path):
    run_examples(PAGES[page], server.url, tmp_path)


@pytest.mark.parametrize(("command", "shown"), sorted(SESSIONS), ids=lambda text: text[:20])
def test_a_command_prints_what_is_shown_but_for_the_dots(command, shown):
    ran = subprocess.run([*COMMAND, *command.split()], cwd=ROOT, capture_output=True, text=True)
    assert re.search(".*".join(map(re.escape, shown.split("...\n"))), ran.stdout, re.S), ran.stdout


def test_every_link_leads_to_a_file_and_its_heading():
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", BLOCK.sub("", text)):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            assert not anchor or anchor in anchors_of(target), (page.name, name, anchor)


def test_the_index_lists_every_page():
    names = {page.name for page in ROOT.glob("docs/*.md")} - {"README.md"}
    assert [name for name in names if f"({name})" not in page_named("README.md")] == []


def test_every_name_in_bold_is_a_label_on_the_page():
    labels = {"↩", "↶", "⤢"} | {
        label
        for path in ROOT.glob("nncore/messages/en/**/*.json")
        for label in json.loads(path.read_text(encoding="utf-8")).values()
    }
    guides = {page.name for page in ROOT.glob("docs/*.md")} - {"architecture.md", "performance.md"}
    bold = {
        name
        for guide in guides
        for name in re.findall(r"\*\*([^*`]+)\*\*", BLOCK.sub("", page_named(guide)))
    }
    assert len(bold) > 50
    assert bold - labels == set()


def test_the_numbers_in_the_tutorial_are_those_of_the_first_update(api):
    run = api("start", spec={})["run"]
    step, preview = api("step", run=run), api("preview", run=run, rates=[1])
    sums, predictions = step["stages"][0]["output"][0], step["stages"][3]["output"][0]
    numbers = [
        f"h₄ = {sums[3]:.4g}",
        f"gets {predictions[step['batch']['t'][0]]:.3g}",
        f"L = {step['loss']:.4g}",
        f"comes to {step['grads']['W2'][2][0]:.4g}",
        f"falls to {preview['losses'][0]:.4g}",
    ]
    tutorial = page_named("tutorial.md").replace("−", "-")
    assert [number for number in numbers if number not in tutorial] == []


@pytest.mark.slow
@pytest.mark.parametrize(("cause", "address"), DIAGNOSES)
def test_each_example_of_a_diagnosis_gets_it(api, cause, address):
    spec = api("link", fragment=address)["spec"]
    settings = {f"{part}.{key}": value for part in spec for key, value in spec[part].items()}
    (finding,) = Patient(settings).train(2000).findings()
    assert finding.title == cause


def test_the_list_of_lessons_is_the_real_one():
    listed = set(re.findall(r"^\| `#lesson=(.*?)`", page_named("lessons.md"), re.M))
    assert listed == {path.stem for path in ROOT.glob("templates/lessons/*.toml")}


def test_the_page_of_limits_gives_each_one_as_declared():
    rows = re.findall(r"^\| `(\w+)` \| (.*) \| ([\d,]+) \|$", page_named("limits.md"), re.M)
    declared = [(f.name.upper(), f.metadata["meaning"], f"{f.default:,}") for f in fields(Limits)]
    assert rows == declared


def test_every_file_of_ours_that_the_manual_names_exists():
    inside = [path for top in TOPS for path in (ROOT / top).rglob("*")]
    ours = [path.as_posix() for path in [*ROOT.iterdir(), *inside]]
    named = {
        name
        for page, text in PAGES.items()
        for name in re.findall(r"`([\w/-]+(?:\.py|\.js|\.json|\.ts|/))`", text)
        if page.name == "architecture.md" or name.startswith(tuple(f"{top}/" for top in TOPS))
    }
    assert len(named) > 50
    missing = [name for name in named if not any(p.endswith(f"/{name.rstrip('/')}") for p in ours)]
    assert missing == []
