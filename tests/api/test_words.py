"""Networks on text through the API, and all that is built on an open run."""

import csv
import io
import json
import math
from urllib.parse import quote

import numpy as np
import pytest
from numpy.testing import assert_allclose

from backprop_lab.data.sources import load
from backprop_lab.engine.views.words import shares_going_back
from backprop_lab.setup.examples import EXAMPLES
from backprop_lab.spec import DataSpec, by_path, nested
from tests.diagnosis.patient import Patient
from tests.files.cases import TEXT, case, command, export

SAMPLE = {"sample": True}
BLOCK = {"kind": "transformer", "heads": 2, "size": 3}
EMBEDDING, LSTM = {"kind": "embedding", "size": 4}, {"kind": "lstm", "size": 3}


def on_text(*layers, text=TEXT, train=None, **data):
    net = {"layers": layers} if layers else {}
    return {"data": {"name": "text", "text": text, **data}, "net": net, "train": train or {}}


def lines_in(data, split):
    return [data.language.written(row[row > 0].astype(int)) for row in split.t]


def trained(api, name, steps, **views):
    reply = api("start", spec=EXAMPLES[name], views=SAMPLE)
    while (left := steps - reply["run"]["step"]) > 0:
        reply = api("train", run=reply["run"], steps=left, views=SAMPLE | views)
    return reply


@pytest.fixture(scope="module")
def run(api):
    spec = on_text(
        EMBEDDING, LSTM, {"kind": "positions"}, BLOCK | {"heads": 1}, train={"clip": 0.01}
    )
    return api("train", run=api("start", spec=spec)["run"], steps=3)["run"]


def test_cbow_reaches_the_floor_of_the_books_sentence(api):
    loss = trained(api, "word2vec-sentence", 300)["metrics"]["train_loss"]
    assert 0 < loss - math.log(2) / 3 < 0.01


def test_word2vec_finds_words_that_are_used_alike(api):
    reply = trained(api, "word2vec", 500, extra=["word_map"], scene=True)
    words, drawn = reply["scene"]["output_names"], reply["extra"]["word_map"]
    assert reply["metrics"]["test_loss"] < math.log(len(words)) / 3
    nearest = drawn["neighbours"][drawn["tokens"].index(words.index("cat"))][:4]
    assert {words[each] for each in nearest} == {"dog", "fox", "rabbit", "horse"}


def test_the_gpt_sorts_what_it_has_not_seen(api):
    reply = trained(api, "sort-gpt", 400, extra=["samples"])
    assert reply["metrics"]["test_accuracy"] == 1
    assert all(list(each["text"]) == sorted(each["prompt"]) for each in reply["extra"]["samples"])
    _, data = load(DataSpec(name="sorting"))
    train, test = ({tuple(row[:6]) for row in each.x} for each in (data.train, data.test))
    assert len(train) + len(test) == len(train | test) == 3**6
    assert (data.test.t[:, :5] == -1).all()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["names-lstm", "names-gpt"])
def test_names_are_predicted_far_better_than_by_counting_pairs(api, name):
    reply = trained(api, name, 2500, scene=True)
    assert reply["metrics"]["test_loss"] < reply["scene"]["text"]["pairs"]["test_loss"] - 0.25


@pytest.mark.parametrize(("updates", "times"), [(0, 100), (500, 4)])
def test_a_gradient_fades_in_the_rnn_and_lasts_in_the_lstm(api, updates, times):
    views = SAMPLE | {"extra": ["through_time"]}
    runs = (trained(api, name, updates)["run"] for name in ("names-rnn", "names-lstm"))
    (rnn,), (lstm,) = (
        api("train", run=run, steps=0, views=views)["extra"]["through_time"] for run in runs
    )
    assert rnn["state"][10] < 0.05
    assert lstm["cell"][10] > times * rnn["state"][10]


def test_the_fading_does_not_jump_where_shorter_lines_end():
    last, sent, kept = (np.repeat(each, 10) for each in ([1, 3], [9.0, 1.0], [0.9, 0.5]))
    fading = [(sent * kept ** (last - step) * (step <= last))[:, None] for step in range(4)]
    assert shares_going_back(fading, last) == pytest.approx([1, 0.5, 0.25, 0.125])


def test_one_short_line_does_not_hide_a_long_ones_fading(api):
    spec = on_text(EMBEDDING, LSTM, text="abcdef\na", test_share=0)
    views = {"extra": ["through_time"]}
    (fading,) = api("start", spec=spec, views=views)["extra"]["through_time"]
    assert len(fading["cell"]) == 7


def test_counting_pairs_is_what_a_hand_count_gives(api):
    # Each token has one follower, seen 9 times, and the smoothing adds one count over three tokens.
    scene = api("start", spec=on_text(text="ab\n" * 9), views={"scene": True})["scene"]
    assert scene["text"]["pairs"]["train_loss"] == pytest.approx(-math.log((9 + 1 / 3) / 10))
    assert scene["guessing"]["train_loss"] == pytest.approx(math.log(3))


def test_loss_and_accuracy_count_only_scored_tokens(api):
    spec = on_text(EMBEDDING, text="aaaa\nb", test_share=0.0)
    spec["net"]["init"] = "zeros"
    metrics = api("start", spec=spec)["metrics"]
    assert metrics["train_loss"] == pytest.approx(math.log(3))
    assert metrics["train_accuracy"] == pytest.approx(2 / 7)  # A tie goes to the line's end.


def test_copies_of_a_line_stay_on_one_side():
    text = "\n".join(f"Line {n % 10}" if n % 3 else f"line  {n % 10}" for n in range(50))
    _, data = load(DataSpec(name="text", text=text, by="words"))
    train, test = (lines_in(data, split) for split in (data.train, data.test))
    assert (len(train), len(test)) == (40, 10)
    assert set(train).isdisjoint(test)


@pytest.mark.parametrize(
    ("text", "by", "tokens"),
    [
        ("Don't stop, well-read café!", "words", "don't stop , well-read café !"),
        ("我爱学习。", "words", "我 爱 学 习 。"),
        ("我 爱 学习。", "words", "我 爱 学习 。"),
        ("床前明月光 疑是地上霜", "words", "床 前 明 月 光 疑 是 地 上 霜"),
        ("नमस्ते दुनिया", "words", "नमस्ते दुनिया"),
        ("[a] ^\\", "words", "[ a ] ^ \\"),
        ("你 好", "characters", "你 ␣ 好"),
    ],
)
def test_text_is_cut_into_its_tokens(text, by, tokens):
    _, data = load(DataSpec(name="text", text=text, by=by))
    assert [data.output_names[int(each)] for each in data.train.t[0]] == [*tokens.split(), "⏎"]


def test_a_long_line_is_cut_into_pieces_and_loses_nothing():
    _, data = load(DataSpec(name="text", text="abcdefg", context=3))
    assert lines_in(data, data.train) == ["abc", "def", "g"]


def test_the_rarest_tokens_of_a_large_vocabulary_count_as_one():
    text = "".join(chr(0x4E00 + n) for n in range(2100))
    _, data = load(DataSpec(name="text", text=text))
    assert (data.outputs, data.output_names[-1]) == (2000, "⁇")
    assert "102 rarest" in data.note


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        (on_text(text=" \n"), "no text"),
        (on_text(text="ab", window=1), "3 tokens"),
        (on_text(window=1, context=3), "only one"),
        (on_text(LSTM), "only an Embedding"),
        (on_text(EMBEDDING, window=1), "Add an Average"),
        (on_text(EMBEDDING, {"kind": "average"}), "Remove it"),
        (on_text(EMBEDDING, {"kind": "batch_norm"}), "Use LayerNorm"),
        (on_text(EMBEDDING, BLOCK | {"heads": 3}), "divides 4"),
        (on_text() | {"net": {"loss": "squared_error"}}, "cross-entropy"),
        ({"net": {"layers": [EMBEDDING]}}, "Use text"),
        ({"net": {"layers": [LSTM]}}, "Use text"),
        ({"data": {"name": "sorting", "window": 1}}, "data.window"),
    ],
)
def test_what_cannot_work_is_refused_with_its_cause(refusal, spec, cause):
    assert cause in refusal("start", spec=spec)


def test_grads_are_reported_before_clipping_and_the_update_is_clipped(api, run):
    step, lr = api("step", run=run), run["spec"]["train"]["lr"]
    length = math.sqrt(sum(np.sum(np.square(each)) for each in step["grads"].values()))
    assert length > 0.1
    for name, grad in step["grads"].items():
        moved = np.subtract(run["params"][name], step["run"]["params"][name])
        assert_allclose(moved, lr * 0.01 / length * np.array(grad), atol=1e-14)


def test_the_preview_is_the_loss_after_the_update(api):
    run = api("start", spec=on_text(EMBEDDING, LSTM, train={"batch_size": 99, "clip": 0.01}))["run"]
    preview = api("preview", run=run, rates=[0.0, run["spec"]["train"]["lr"]])
    after = api("step", run=run)
    assert preview["losses"] == pytest.approx([after["loss"], after["metrics"]["train_loss"]])


def test_a_sweep_is_its_runs(api, run):
    (swept, _) = api("sweep", run=run, rates=[0.3, 0.1], steps=4)["results"]
    alone = api("train", run=run, steps=4)["run"]
    assert_allclose(swept["run"]["params"]["Wh2"], alone["params"]["Wh2"], atol=1e-12)


def test_a_replay_follows_an_edit_a_freeze_and_another_clipping(api, run):
    settings = {"train.clip": 0.05, "net.frozen": ["Wh2"]}
    edit = {"name": "Wh2", "index": [0, 1], "value": 0.25}
    changes = [{"step": 3, "settings": settings}, {"step": 3, "edit": edit}]
    checkpoint = {key: run[key] for key in run.keys() - {"format", "spec"}}
    after = api("replay", spec=run["spec"], checkpoint=checkpoint, changes=changes, step=4)["run"]
    moved = {
        name: np.subtract(array, run["params"][name]) for name, array in after["params"].items()
    }
    assert after["params"]["Wh2"][0][1] == 0.25
    assert np.count_nonzero(moved.pop("Wh2")) == 1
    length = math.sqrt(sum(np.sum(each**2) for each in moved.values()))
    assert length == pytest.approx(0.05 * run["spec"]["train"]["lr"])


def test_check_finds_no_wrong_gradient(api):
    rows = api("check", run=api("start", spec=on_text(EMBEDDING, LSTM, context=3))["run"])["rows"]
    assert {row["of"] for row in rows} == {"W1", "Wx2", "Wh2", "b2", "W3", "b3", "input"}
    assert {verdict for row in rows for verdict in row["verdicts"]} <= {"right", "zero"}


def test_every_layer_and_the_loss_have_a_working_and_a_graph(api, run):
    layers = api("step", run=run, views={"explain": True, "scene": True})["scene"]["layers"]
    for place in range(len(layers) + 1):
        own = [name.rstrip("0123456789") for each in layers[place:][:1] for name in each["params"]]
        arrays = {"forward": ["y"], "backward": [f"d{name}" for name in ("x", *own)]}
        for phase, names in arrays.items():
            cells = [{"array": name, "index": 1} for name in names]
            reply = api("cells", run=run, layer=place, phase=phase, sample=1, cells=cells)
            assert len(reply["workings"]) == len(cells)
        api("graph", run=run, layer=place, step=1)


def test_the_steps_shares_add_up_to_a_weights_gradient(api, run):
    shares = api("unrolled", run=run, layer=1, name="Wh2", index=13)["shares"]
    assert shares[0] == 0  # The first step has no state before it.
    assert sum(shares) == pytest.approx(api("step", run=run)["grads"]["Wh2"][1][1])


def test_a_prompts_chances_are_the_networks_and_follow_the_temperature(api, refusal, run):
    plain, cold, certain = (
        api("prompt", run=run, prompt="Em", temperature=each, count=2) for each in (1, 0.5, 0)
    )
    predicted = api("probe", run=run, x=plain["x"])["stages"][-1]["output"][0][plain["place"]]
    assert_allclose(plain["chances"], predicted, atol=1e-12)
    assert_allclose(cold["chances"], np.square(predicted) / np.sum(np.square(predicted)))
    assert certain["chances"][np.argmax(predicted)] == 1
    assert len(set(certain["continuations"])) == 1
    assert "'?'" in refusal("prompt", run=run, prompt="e?")
    assert "not a token" in refusal("probe", run=run, x=[0.5] * len(plain["x"]))


def test_a_run_on_chinese_text_is_linked_and_opened_whole(api):
    text = "床前明月光\n疑是地上霜\n举头望明月"
    run = api("start", spec=on_text(text=text))["run"]
    fragment = f"data.name=text&data.text={quote(text)}"
    opened = api("moment", fragment=fragment, **api("share", run=run))
    assert (opened["spec"], opened["params"]) == (run["spec"], run["params"])
    assert api("open", **run)["params"] == run["params"]


def test_the_predictions_of_a_text_have_a_row_for_each_scored_token():
    rows = list(
        csv.DictReader(
            io.StringIO(export(case("recurrent").run, "predictions").decode("utf-8-sig"))
        )
    )
    assert len(rows) == len(TEXT) + 1
    assert [row["true token"] for row in rows if row["context"] == "em"] == ["m", "i"]


def test_choosing_text_brings_a_network_that_fits_it(api):
    ends, before = {"inputs": 2, "outputs": 3}, {"data.noise": 0.3}
    for change in ({"data.name": "names"}, {"data.window": 1}, {"data.name": "sorting"}):
        before = api("advise", before=before, wanted=before | change, ends=ends)["settings"]
        api("start", spec=nested(before), views=SAMPLE)


def test_an_address_keeps_a_text_as_it_is(api):
    text = " [1+1] & {2}\n三 "
    assert api("link", fragment=f"data.text={quote(text)}")["spec"] == {"data": {"text": text}}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [({"train": {"lr": 300.0}}, "train.lr"), ({"net": {"init": "zeros"}}, "net.init")],
)
def test_the_diagnosis_names_what_stops_a_network_on_text(no_clock, keys, cause):
    (finding,) = Patient(by_path(EXAMPLES["word2vec"]) | by_path(keys)).train(600).findings()
    assert finding.cause == cause


def test_the_command_line_trains_an_example_on_a_file_of_text(tmp_path):
    poem, saved = tmp_path / "poem.txt", tmp_path / "run.json"
    poem.write_text("床前明月光\n疑是地上霜\n", "gb18030")
    options = ("--text", poem, "--encoding", "gb18030", "--epochs", 2, "--out", saved)
    result = command("train", "names-gpt", *options)
    assert result.returncode == 0, result.stderr
    assert json.loads(saved.read_bytes())["spec"]["data"]["text"] == "床前明月光\n疑是地上霜\n"
    assert "Network 11-32-32-32-128-32-11," in result.stdout  # Ten characters and a line's end.


def test_a_cell_sees_along_both_shortcuts_and_no_later_token(api):
    spec = on_text(EMBEDDING, BLOCK, text="abcd", test_share=0)
    reply = api("start", spec=spec, views={"scene": True})
    layers = reply["scene"]["layers"]
    place = {layer["name"]: k for k, layer in enumerate(layers)}

    def reach(name, *index):
        cell = np.ravel_multi_index(index, layers[place[name]]["shape"])
        found = api("reach", run=reply["run"], array=place[name], index=int(cell))
        return lambda side, name: {
            tuple(map(int, np.unravel_index(each, layers[place[name]]["shape"])))
            for each in found[side][str(place[name])]
        }

    cells = reach("Add 2", 2, 1)
    assert cells("sees", "Affine 4") == {(2, 1)}
    assert cells("sees", "Embedding") == {(token, k) for token in range(3) for k in range(4)}
    values = {each for each in reach("WeightedSum", 1, 2, 0)("sees", "SplitHeads") if each[0] == 2}
    assert values == {(2, 1, token, 0) for token in range(3)}
    assert reach("SplitHeads", 2, 1, 3, 0)("feeds", "WeightedSum") == {(1, 3, 0), (1, 4, 0)}
    assert reach("Embedding", 3, 1)("feeds", "Add 1") == {(3, 1)}
