"""The manual's examples run, its links lead somewhere, and its limits are the real ones."""

import re
from dataclasses import fields
from pathlib import Path

import pytest

from backprop_lab.limits import Limits
from tests.manual import EXAMPLE, run_examples

ROOT = Path(__file__).parents[1]
TOPS = "app", "nncore", "static", "templates", "tests", "benchmarks", "scripts"
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(PAGES[p])], ids=lambda p: p.name
)
def test_the_python_examples_run(page, server, tmp_path):
    run_examples(PAGES[page], server.url, tmp_path)


def test_every_link_leads_to_a_file_and_the_readme_lists_every_page():
    for page, text in PAGES.items():
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", EXAMPLE.sub("", text)):
            assert (page.parent / target).exists(), (page.name, target)
        assert page.name == "README.md" or f"(docs/{page.name})" in PAGES[ROOT / "README.md"]


def test_the_page_of_limits_gives_each_one_as_declared():
    rows = re.findall(r"^\| `(\w+)` \| (.*) \| ([\d,]+) \|$", PAGES[ROOT / "docs/limits.md"], re.M)
    declared = [(f.name.upper(), f.metadata["meaning"], f"{f.default:,}") for f in fields(Limits)]
    assert rows == declared


def test_every_file_of_ours_that_the_manual_names_exists():
    ours = [path.as_posix() for top in TOPS for path in (ROOT / top, *(ROOT / top).rglob("*"))]
    named = {
        name
        for page, text in PAGES.items()
        for name in re.findall(r"`([\w/-]+(?:\.py|\.js|\.json|\.ts|/))`", text)
        if page.name == "architecture.md" or name.startswith(tuple(f"{top}/" for top in TOPS))
    }
    assert len(named) > 50
    missing = [name for name in named if not any(p.endswith(f"/{name.rstrip('/')}") for p in ours)]
    assert missing == []
