"""How long a click on a cell waits for its explanation, in real Chromium."""

import statistics

import numpy as np
from playwright.sync_api import Page

from .measuring import print_table

CLICKS = 7
# The kind of cell, the stage at which it is picked, and the block that holds it.
PICKS = [
    ("A cell of a map", "forward.convolution_2", "h⁽²⁾"),
    ("A map's gradient, through a convolution", "backward.convolution_2", "∂L/∂p⁽¹⁾"),
    ("A map's gradient, through pooling", "backward.pooling_1", "∂L/∂a⁽¹⁾"),
    ("A filter's gradient", "backward.convolution_1", "∂L/∂W1"),
]
GO_TO = """async (id) => {
    const { lab } = await import("./static/main.js");
    lab.store.set({ pick: null });
    lab.goToStage(lab.state.scene.stages.findIndex((stage) => stage.id === id));
}"""
# From the click to the end of the first frame that has the new pictures.
TIME_NEXT_CLICK = """() => {
    const body = document.getElementById("explain-body");
    const old = body.querySelector(".products");
    const frame = () => new Promise(requestAnimationFrame);
    window.took = new Promise((clicked) => addEventListener("click", clicked, { once: true })).then(
        async ({ timeStamp }) => {
            do await frame();
            while ([old, null].includes(body.querySelector(".products")));
            await new Promise(setTimeout);
            return performance.now() - timeStamp;
        },
    );
}"""


def time_picks(page: Page) -> None:
    """`page` shows `mnist-cnn`, paused."""
    rows, rng = [], np.random.default_rng(0)
    for kind, stage, array in PICKS:
        page.evaluate(GO_TO, stage)
        page.wait_for_selector("#explain-body:not([aria-busy]) .products")
        entry = page.locator(f'#diagram .keyboard-entry[aria-label^="{array}["]:not([hidden])')
        box, took = entry.bounding_box(), []
        assert box
        # The lowest row of tiles may be part empty.
        for across, down in rng.uniform(0.02, 0.6, (CLICKS, 2)):
            page.evaluate(TIME_NEXT_CLICK)
            page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])
            took.append(page.evaluate("took"))
        rows.append([kind, round(statistics.median(took)), round(max(took))])
    headings = ["Picked", "Median, ms (at most 100)", "Slowest, ms"]
    print_table("A cell of `mnist-cnn`, from the click to its explanation", headings, rows)
