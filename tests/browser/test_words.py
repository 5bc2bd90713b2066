"""The page on text: its labels, every stage's printed terms, the prompt and the user's own text."""

import json
from urllib.parse import quote

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.page import PHONE
from tests.browser.test_compare import open_tab as compare
from tests.browser.test_files import downloaded, open_file
from tests.browser.test_inspect_maps import confirm_line, go, worked
from tests.browser.worked_lines import calculate, open_tab, rounds_to

EMBEDDING = {"kind": "embedding", "size": 4}
NETWORKS = {
    "cbow": ("sentences&data.window=1", [{"kind": "average"}]),
    "rnn": ("sorting", [{"kind": "rnn", "size": 3}]),
    "lstm": ("sorting", [{"kind": "lstm", "size": 3}]),
    "gpt": ("sorting", [{"kind": "positions"}, {"kind": "transformer", "heads": 2, "size": 5}]),
}


def small(visit, name, **options):
    data, layers = NETWORKS[name]
    listed = json.dumps([EMBEDDING, *layers], separators=(",", ":"))
    train = "train.optimizer=adam&train.batch_size=3&train.clip=0.01"
    return visit(f"#data.name={data}&net.layers={listed}&{train}", **options)


def arrays(lab, *expressions):
    found = lab.evaluate(
        f"""import(new URL("static/core/tensors.js", location.href)).then((tensors) => {{
            const [{{ flat, shapeOf }}, {{ trace }}] = [tensors, lab.state];
            return [{", ".join(expressions)}].map((each) => [shapeOf(each), [...flat(each)]]);
        }})"""
    )
    return [np.reshape(numbers, shape) for shape, numbers in found]


def labels(lab):
    column = lab.page.locator("#diagram .tokens").first
    column.wait_for()
    return column.locator("bdi").all_inner_texts()


@pytest.mark.parametrize("name", NETWORKS)
@pytest.mark.both_doors
def test_the_printed_terms_of_every_stage_give_its_printed_result(visit, name):
    lab = small(visit, name)
    for cursor in range(1, lab.evaluate("lab.state.scene.stages.length")):
        lab.evaluate(f"lab.goToStage({cursor})")
        lines = [line for line in worked(lab) if "The terms cancel" not in line.text]
        assert lines, lab.text("explain")
        for line in lines:
            assert not any(bad in line.text for bad in ("NaN", "undefined", "≠")), line.text
            assert rounds_to(calculate(line.arithmetic or line.result), line.result), line.text


def test_a_score_is_a_query_times_a_key_and_the_rows_bear_their_tokens(visit):
    lab = small(visit, "gpt")
    x, projected = arrays(lab, "trace.batch.x", "trace.stages[4].output")
    assert labels(lab) == ["ABC"[int(token)] for token in x[0]]
    query, key = projected[0, 7, 2:4], projected[0, 3, 6:8]  # Of the second head.
    lab.evaluate("lab.store.set({ pick: { kind: 'value', layer: 6, index: 121 + 7 * 11 + 3 } })")
    go(lab, "forward", 6)
    confirm_line(lab, "S⁽³⁾[1,7,3]", query @ key / np.sqrt(2))
    assert lab.serious_findings() == []


def test_a_recurrent_weights_gradient_is_a_share_from_each_step(visit):
    lab = small(visit, "rnn")
    (gradient,) = arrays(lab, "trace.grads.Wh2")
    lab.evaluate("lab.store.set({ pick: { kind: 'param', name: 'Wh2', index: [1, 2] } })")
    go(lab, "backward", 1)
    line = confirm_line(lab, "∂L/∂Wh2[1,2]", gradient[1, 2])
    assert [name for name, _ in line.terms] == [f"step {step}" for step in range(11)]
    fading = lab.page.locator(".through-time")
    expect(fading).to_contain_text("left after 10 steps")
    expect(fading).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("name", ["lstm", "gpt"])
def test_the_other_tabs_have_something_to_show(visit, name):
    lab = small(visit, name)
    last = lab.evaluate("lab.state.scene.layers.length")
    stages = [("batch", -1), ("forward", 0), ("forward", last), ("backward", last), ("backward", 0)]
    stages += [("backward", 1 if name == "lstm" else 6), ("update", -1)]
    for tab, ready in ("Matrices", ".matrices"), ("Code", "pre"):
        for stage in stages[tab == "Code" :]:  # No code runs at Batch.
            go(lab, *stage)
            open_tab(lab, tab, ready)
    open_tab(lab, "Check", "table")
    expect(lab.page.locator("#explain .verdict.wrong")).to_have_count(0)


@pytest.mark.both_doors
def test_a_prompt_gets_the_chances_that_the_diagram_shows_once_it_is_followed_in(visit):
    lab = visit("#example=names-lstm", **PHONE)
    expect(lab.page.locator(".written li")).to_have_count(10)
    prompt = lab.page.get_by_role("textbox", name="Prompt")
    prompt.fill("em7")
    expect(lab.page.locator(".prompt")).to_contain_text("has no")
    prompt.fill("Em")
    lab.press("Follow it in").wait_for("lab.state.probe?.pass")
    assert [label for label in labels(lab) if label] == ["⏎", "e", "m"]
    expect(lab.page.locator("#explain")).to_contain_text("y[2,")  # The prompt's last row.
    (y,) = arrays(lab, "lab.state.probe.pass.stages.at(-1).output")
    likeliest = lab.evaluate("lab.state.scene.output_names")[y[0, 2].argmax()]
    first = lab.page.locator(".prompt li").first
    expect(first).to_have_text(f"{likeliest}{y[0, 2].max():.1%}")
    lab.page.get_by_role("slider", name="Temperature").fill("0")
    expect(first).to_contain_text(f"{likeliest}100")
    assert lab.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.both_doors
def test_the_users_own_text_is_trained_on_and_stays_text(visit):
    lab = visit("#example=word2vec")
    expect(lab.page.locator(".nearest > span")).to_have_count(4)
    lab.button("Your text…").click()
    lab.button("Use this text").click()
    expect(lab.page.locator("dialog [role=alert]")).to_contain_text("no text to learn from")
    text = "床前明月光<b>疑是地上霜\n举头望明月<b>低头思故乡"
    file = {"name": "poem.txt", "mimeType": "text/plain", "buffer": text.encode()}
    lab.page.locator("dialog input[type=file]").set_input_files(file)
    expect(lab.page.locator("dialog textarea")).to_have_value(text)
    lab.page.get_by_label("Tokens", exact=True).select_option("characters")
    lab.page.get_by_label("Learn", exact=True).select_option("next")
    lab.button("Use this text").click()
    expect(lab.page.locator("dialog")).to_have_count(0)
    assert "".join(labels(lab.settle()))[1:] in text.splitlines()
    expect(lab.page.locator(".written li")).to_have_count(10)
    assert lab.page.locator(".written b, #diagram .tokens b").count() == 0
    lab.play_until(5).page.reload()
    assert lab.settle().evaluate("lab.state.run.spec.data.text") == text


@pytest.mark.parametrize(
    ("by", "line"),
    [
        ("words", "a b c d e f g h i j k l m n o " * 3 + "extraordinarily"),
        ("characters", "abcdefghij" * 3),
    ],
)
def test_a_long_line_keeps_every_label_and_room_for_what_is_made_up(visit, by, line):
    layers = json.dumps([EMBEDDING, {"kind": "positions"}, {"kind": "transformer"}])
    tokens = ["⏎", *(line.split() if by == "words" else line)]
    data = f"data.name=text&data.by={by}&data.text={quote(line)}&data.context={len(tokens)}"
    lab = visit(f"#{data}&net.layers={quote(layers)}")
    assert labels(lab) == tokens
    expect(lab.page.locator(".written ul")).to_have_class("long")
    expect(lab.page.locator(".prompt li").last).to_contain_text("%")
    widths = [bar.bounding_box()["width"] for bar in lab.page.locator(".prompt .bar").all()]
    assert max(widths) - min(widths) < 1


def test_the_loss_box_gives_the_gradient_of_one_tokens_loss(visit):
    lab = small(visit, "rnn")
    go(lab, "backward", 0)
    box = lab.page.locator("#diagram .loss")
    expect(box).to_contain_text("sample's mean")
    expect(box).to_contain_text("∂L/∂ℓ[t] = 1/18")  # Three answers of six letters.


def test_a_rows_gradient_has_a_term_for_each_look_up_and_no_other(visit):
    lab = visit("#data.name=text&data.text=aaab")
    lab.evaluate("lab.store.set({ pick: { kind: 'param', name: 'W1', index: [2, 0] } })")
    go(lab, "backward", 0)
    assert [name for name, _ in worked(lab)[0].terms] == ["∂L/∂e⁽¹⁾[4,0]"]  # Where b stands.


def test_clipping_is_set_and_taken_off_as_the_run_goes_on(visit):
    lab = small(visit, "rnn")
    lab.page.get_by_text("Regularisation, schedule").click()
    for typed, clip in ("2", 2), ("0", None):
        lab.page.get_by_label("Clip gradient").fill(typed)
        lab.page.keyboard.press("Enter")
        assert lab.settle().evaluate("lab.state.run.spec.train.clip ?? null") == clip


def test_an_edited_and_frozen_vector_stays_and_the_run_is_saved_and_compared(visit):
    lab = small(visit, "rnn")
    lab.page.locator('#diagram .keyboard-entry[aria-label^="W1["]').focus()
    (before,) = arrays(lab, "lab.state.run.params.W1")
    for key in "Enter", "+":
        lab.page.keyboard.press(key)
    index = tuple(lab.settle().evaluate("lab.state.pick.index"))
    lab.press("Freeze").play_until(5)
    other = open_file(visit(), downloaded(lab, "Save").read_bytes())
    (after,) = arrays(other, "lab.state.run.params.W1")
    assert after[index] == before[index] + 0.1
    assert (after != before).all()
    assert labels(other) == labels(lab)
    for tab in "Rates", "Seeds":
        compare(lab, tab, updates=10)


def test_the_clipping_factor_is_the_limit_over_the_length_of_what_is_not_frozen(visit):
    lab = small(visit, "rnn")
    lab.evaluate("lab.set({ 'net.frozen': ['W3', 'Wh2.1'] })")
    go(lab.settle(), "update", -1)
    W1, Wx, Wh, b2, b3 = arrays(
        lab, *(f"trace.grads.{each}" for each in ["W1", "Wx2", "Wh2", "b2", "b3"])
    )
    length = np.linalg.norm(np.concatenate([each.ravel() for each in (W1, Wx, Wh[::2], b2, b3)]))
    confirm_line(lab, "length", length)
    confirm_line(lab, "clipping", 0.01 / length)


def test_attention_names_its_keys_and_the_diagram_follows_the_stage_out_of_the_graph(visit):
    lab = small(visit, "gpt")
    lab.evaluate("lab.store.set({ pick: { kind: 'value', layer: 6, index: 121 + 7 * 11 + 3 } })")
    go(lab, "forward", 6)
    keys = lab.page.locator("#explain .attended button")
    expect(keys).to_have_text(labels(lab)[:8])
    keys.nth(5).click()
    assert lab.evaluate("lab.state.pick.index") == 121 + 7 * 11 + 5
    lab.press("Step into")
    expect(lab.page.locator("#diagram")).to_be_hidden()
    go(lab, "forward", 17)
    lab.press("Step out")
    expect(lab.page.locator("#diagram .title", has_text="Affine 4")).to_be_in_viewport()


def test_a_breakpoint_stops_a_run_on_text_where_its_loss_first_falls_so_low(visit, api):
    lab = visit("#example=word2vec-sentence")
    first = lab.evaluate("lab.state.run")
    lab.page.get_by_label("Speed", exact=True).select_option("max")
    lab.press("Until…").page.get_by_label("Condition").select_option("loss_under")
    lab.page.get_by_label("Value", exact=True).fill("1")
    lab.button("Train").click()
    lab.wait_for("lab.state.stopped?.reason === 'breakpoint'")
    step = int(lab.settle().text("updates"))
    losses = [api("train", run=first, steps=n)["metrics"]["train_loss"] for n in (step - 1, step)]
    assert losses[0] >= 1 > losses[1]
