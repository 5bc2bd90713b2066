"""The printed terms give the printed results, and both agree with arithmetic done apart."""

import numpy as np
import pytest

from nncore import ACTIVATIONS, LOSSES, OPTIMIZERS
from tests.browser.worked_lines import (
    calculate,
    confirm_arithmetic,
    line_named,
    lines_of,
    open_tab,
    pick,
    rounds_to,
)

THREE_LAYERS = "#net.hidden=3,3&net.activation=tanh,sigmoid&train.lr=0.5"
ROOMY = {"viewport": {"width": 1900, "height": 1000}}
H1, A1, H2, A2 = "h⁽¹⁾", "a⁽¹⁾", "h⁽²⁾", "a⁽²⁾"


def by_hand(lab, sample):
    """Every number of one update of THREE_LAYERS, under the name that the page gives it."""
    p = {name: np.array(each) for name, each in lab.evaluate("lab.state.run.params").items()}
    x, t = map(np.array, lab.evaluate("[lab.state.trace.batch.x, lab.state.trace.batch.targets]"))
    v = {"x": x, "t": t, H1: x @ p["W1"] + p["b1"]}
    v[A1] = np.tanh(v[H1])
    v[H2] = v[A1] @ p["W2"] + p["b2"]
    v[A2] = 1 / (1 + np.exp(-v[H2]))
    v["s"] = v[A2] @ p["W3"] + p["b3"]
    v["y"] = np.exp(v["s"]) / np.exp(v["s"]).sum(axis=1, keepdims=True)
    slopes = {(A1, H1): np.cosh(v[H1]) ** -2, (A2, H2): 0.25 * np.cosh(v[H2] / 2) ** -2}
    d = {"s": (v["y"] - t) / len(x)}
    d[A2] = d["s"] @ p["W3"].T
    d[H2] = d[A2] * slopes[A2, H2]
    d[A1] = d[H2] @ p["W2"].T
    d[H1] = d[A1] * slopes[A1, H1]
    d["x"] = d[H1] @ p["W1"].T
    losses = -np.log(v["y"][t == 1])
    known = {"L": losses.mean(), "ℓ": losses[sample], "N": len(x), "η": 0.5}
    for prefix, arrays in [("", v), ("∂L/∂", d)]:
        for symbol, rows in arrays.items():
            known |= {prefix + symbol + k: n for k, n in zip("₁₂₃", rows[sample], strict=False)}
    for (a, h), rows in slopes.items():
        known |= {f"∂{a}{k}/∂{h}{k}": n for k, n in zip("₁₂₃", rows[sample], strict=True)}
    for layer, (given, made) in enumerate([("x", H1), (A1, H2), (A2, "s")], start=1):
        grads = {f"W{layer}": v[given].T @ d[made], f"b{layer}": d[made].sum(axis=0)}
        for name, grad in grads.items():
            for index in np.ndindex(grad.shape):
                ends = zip([made, given], reversed(index), strict=False)
                label = f"{name}[{'→'.join([s + '₁₂₃'[k] for s, k in ends][::-1])}]"
                old = p[name][index]
                known |= {label: old, f"old {label}": old, f"∂L/∂{label}": grad[index]}
                known[f"new {label}"] = old - 0.5 * grad[index]
    return known


def test_every_stage_and_every_kind_of_pick_agrees_with_a_calculator_and_with_numpy(visit):
    lab = visit(THREE_LAYERS, **ROOMY)
    lab.button("Sample 3").click()
    known, explained = by_hand(lab, sample=2), set()
    for _ in range(14):
        for key in ["value.-1.1", "value.2.1", "value.3.2", "W2.1.2", "b3.1", "value.5.0", "loss"]:
            pick(lab, key)
            assert lab.page.locator("#explain .formula math").count()
            for line in confirm_arithmetic(lab):
                for name, text in [(line.name, line.result), *line.terms]:
                    assert "sample" in name or rounds_to(known[name], text), line.text
                explained.add(line.name)
        lab.press("Step")
    assert lab.text("updates") == "1"
    weight = f"W2[{A1}₂→{H2}₃]"
    assert explained >= {
        *[f"{H2}₂", f"{A2}₃", "y₁", "ℓ", "L", f"∂L/∂{H2}₂", f"∂L/∂{A2}₃", "∂L/∂x₂"],
        *[f"∂L/∂{weight}", f"new {weight}", "∂L/∂b3[s₂]", "new b3[s₂]"],
    }


def walk(lab):
    """Confirm the arithmetic of every stage after the batch, and give each one's lines."""
    seen = []
    while lab.text("stage") != "Update":
        lab.evaluate("lab.step()")
        seen.append(confirm_arithmetic(lab))
        assert seen[-1], lab.text("stage")
    return seen


def test_every_activation_loss_and_optimiser_can_be_followed_with_a_calculator(visit):
    hidden = ",".join(["3"] * len(ACTIVATIONS))
    lab = visit(f"#net.hidden={hidden}&net.activation={','.join(ACTIVATIONS)}&net.init=he")
    assert len(walk(lab)) == 4 * len(ACTIVATIONS) + 5
    for loss in LOSSES:
        lab.evaluate(f"lab.start({{'net.loss': '{loss}', 'net.dropout': 0.2, 'train.l2': 0.1}})")
        walk(lab.settle())
    for name, kind in OPTIMIZERS.items():
        lab.evaluate(f"lab.set({{'train.optimizer': '{name}', 'train.schedule': 'warmup'}})")
        for _ in range(2):
            names = {line.name for line in confirm_arithmetic(lab.settle())}
            assert names >= {"g", "penalty", *(f"new {slot}" for slot in kind.slots)}
            lab.evaluate("(lab.step(), lab.goToStage(Infinity))")


def test_scores_that_would_overflow_a_calculator_are_worked_another_way(visit):
    lab = visit()
    lab.evaluate("(lab.edit('b2', [1], 1000), lab.goToStage(4))")
    lines = confirm_arithmetic(lab.settle())
    assert calculate(next(line.result for line in lines if line.name == "ℓ")) > 990


def test_past_64_samples_one_term_gives_the_rest_and_the_penalty_is_its_own(visit):
    lab = visit("#train.batch_size=100&train.l2=0.1")
    pick(lab, "W2.0.1")
    walk(lab)
    lab.evaluate("lab.goToStage(6)")
    lab.page.locator('.term[data-name="99 more samples"]').first.click()
    confirm_arithmetic(lab)
    names = [name for name, _ in line_named(lab, "∂L/∂W2[a₁→s₂]").terms]
    assert names == [*(f"sample {n}" for n in range(1, 65)), "the other 36"]
    weight = lab.evaluate("lab.state.run.params.W2[0][1]")
    assert rounds_to(0.1 * weight, line_named(lab, "penalty").result)


def test_the_example_is_the_samples_largest_share_and_a_sums_parts_have_like_decimals(visit):
    lab = visit()
    lab.evaluate("lab.travel(1200, 6)")
    stages = lab.settle().evaluate("lab.state.trace.stages")
    largest = np.abs(np.outer(stages[1]["output"][0], stages[4]["dx"][0])).max()
    assert rounds_to(largest, lines_of(lab)[0].result.lstrip("−"))
    lab.page.locator('.term[data-name="9 more samples"]').first.click()
    parts = [text for _, text in confirm_arithmetic(lab)[1].terms]
    assert (len(parts), len({len(text.split(".")[1]) for text in parts})) == (10, 1)


def test_a_wide_layers_sum_is_folded_until_asked_for(visit):
    lab = visit("#data.name=digits&net.hidden=128,64&net.activation=relu&net.init=he")
    walk(lab)
    lab.evaluate("lab.goToStage(3)")
    assert lines_of(lab)[0].terms[-2][0] == "122 more"
    lab.page.locator('.term[data-name="122 more"]').click()
    assert len(confirm_arithmetic(lab)[0].terms) == 2 * 128 + 1


def test_the_paths_of_a_weight_multiply_and_add_up_to_its_gradient(visit):
    lab = visit(THREE_LAYERS, **ROOMY)
    known = by_hand(lab, sample=0)
    pick(lab, "W1.1.2")
    open_tab(lab, "Chain rule", ".chain")
    *paths, share, total = confirm_arithmetic(lab)
    assert len({tuple(name for name, _ in path.terms) for path in paths}) == 9
    assert all(rounds_to(known[name], text) for path in paths for name, text in path.terms)
    assert [name for name, _ in share.terms] == [path.name for path in paths]
    assert rounds_to(known["x₂"] * known[f"∂L/∂{H1}₃"], share.result)
    assert rounds_to(known[f"∂L/∂W1[x₂→{H1}₃]"], total.result)

    weights_lit = "lab.state.lit.filter(({pick}) => pick.kind === 'param').length"
    assert lab.evaluate(weights_lit) == 1 + 3 + 9
    lab.page.locator(".chain .line").first.hover()
    assert lab.evaluate(weights_lit) == 3
    open_tab(lab, "Explain", ".rule")
    assert lab.evaluate("lab.state.lit") == []


def test_of_many_paths_the_strongest_are_listed_and_one_term_gives_the_rest(visit):
    lab = visit("#net.hidden=2,9&net.activation=linear")
    lab.evaluate("lab.store.set({pick: {kind: 'param', name: 'b1', index: [0]}})")
    open_tab(lab, "Chain rule", ".chain")
    *paths, share, _ = confirm_arithmetic(lab)
    p = lab.evaluate("lab.state.run.params")
    ds = lab.evaluate("lab.state.trace.stages[6].dx[0]")
    every = np.abs(np.array(p["W2"])[0][:, None] * p["W3"] * ds).ravel()
    listed = sorted(abs(calculate(path.result)) for path in paths)
    assert listed == pytest.approx(np.sort(every)[-12:], rel=1e-3)
    assert share.terms[-1][0] == "15 weaker paths"
