"""The sidebar and embed mode, used as a visitor would."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from nncore.slips import SLIPS
from tests.browser.page import PHONE

INLINE = "#data.name=inline&data.x=0,1;1,0;1,1&data.t=0,1,1&data.test_share=0"


class Sidebar:
    def __init__(self, lab):
        self.lab, self.root = lab, lab.page.locator("#settings")

    def control(self, name):
        return self.root.get_by_label(name, exact=True)

    def open_all(self):
        while (closed := self.root.locator("details:not([open]):visible")).count():
            details = closed.first.element_handle()
            closed.first.locator("> summary").click()
            details.wait_for_selector(":scope > div")
        return self

    def click(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()
        self.lab.settle()

    def type(self, name, text):
        self.control(name).fill(str(text))
        self.control(name).press("Enter")
        self.lab.settle()

    def choose(self, name, value):
        self.control(name).select_option(value)
        self.lab.settle()

    def __getitem__(self, path):
        return self.lab.evaluate(f"lab.state.run.spec.{path}")

    @property
    def notice(self):
        return self.lab.page.locator("#notices").inner_text()


@pytest.fixture
def sidebar(visit):
    return lambda fragment="", **options: Sidebar(visit(fragment, **options))


def overflow(locator):
    return locator.evaluate("e => [e.scrollWidth - e.clientWidth, e.scrollHeight - e.clientHeight]")


def test_closed_it_fits_a_laptop_and_open_it_is_accessible(sidebar):
    side = sidebar("#net.hidden=2,2,2,2")
    assert overflow(side.root) == [0, 0]
    side.open_all()
    assert overflow(side.root)[0] == 0
    assert side.root.locator(":is(button, input, select, summary):not([data-tip])").count() == 0
    side.lab.page.evaluate("document.getElementById('bench').hidden = true")
    assert side.lab.serious_findings() == []


def test_it_fits_a_phone(sidebar):
    side = sidebar("#net.hidden=8,8", **PHONE).open_all()
    assert overflow(side.root)[0] == 0
    assert side.root.bounding_box()["width"] <= 390


def test_every_control_reaches_the_run_and_survives_a_reload(sidebar):
    side = sidebar().open_all()
    side.click("Circle")
    side.click("Classes: one more")
    side.click("Hidden layers: one more")
    for name, text in {
        **{"Points": 120, "Noise": "0,3", "Test share": 0.5, "Neurons": 5, "Layer 2 neurons": 3},
        **{"Dropout": 0.1, "Batch size": 7, "L1 penalty": "1e-4", "L2 penalty": 0.01},
    }.items():
        side.type(name, text)
    for name, value in {
        **{"Layer 1 activation": "gelu", "Loss function": "sigmoid_cross_entropy"},
        **{"First weights": "xavier", "Optimiser": "nesterov", "Schedule": "cosine"},
    }.items():
        side.choose(name, value)
    side.type("Period", 500)
    for name in ("x₁x₂", "New draw", "New weights"):
        side.click(name)
    expected = {
        **{"data.name": "circle", "data.classes": 3, "data.size": 120, "data.noise": 0.3},
        **{"data.test_share": 0.5, "data.features": ["x1_x2"], "data.seed": 4, "net.seed": 4},
        **{"net.hidden": [5, 3], "net.activation": ["gelu", "sigmoid"], "net.dropout": 0.1},
        **{"net.loss": "sigmoid_cross_entropy", "net.init": "xavier", "train.batch_size": 7},
        **{"train.optimizer": "nesterov", "train.l1": 1e-4, "train.l2": 0.01},
        **{"train.schedule": "cosine", "train.period": 500},
    }
    assert {path: side[path] for path in expected} == expected
    side.lab.wait_for("location.hash.includes('net.seed=4')")
    again = sidebar("#" + urlsplit(side.lab.page.url).fragment)
    assert {path: again[path] for path in expected} == expected


def test_training_settings_keep_the_run(sidebar):
    side = sidebar()
    side.lab.evaluate("lab.travel(24)")
    side.lab.settle()
    side.choose("Optimiser", "adam")
    side.click("All in one batch")
    assert side.lab.text("updates") == "24"
    assert side.lab.evaluate("lab.state.trace.batch.size") == 240
    side.click("All in one batch")
    assert side["train.batch_size"] == 10


def test_the_rate_follows_the_optimiser_until_the_user_sets_one(sidebar):
    side = sidebar()
    side.choose("Optimiser", "adam")
    assert side["train.lr"] == 0.03
    side.lab.type_rate("0.002")
    side.choose("Optimiser", "sgd")
    assert side["train.lr"] == 0.002
    side.lab.press("Use 1")
    assert side["train.lr"] == 1


def test_a_rate_that_no_longer_suits_the_data_is_kept_with_a_word(sidebar):
    side = sidebar("#train.lr=3").open_all()
    side.click("Plane")
    assert side["train.lr"] == 3
    assert "Your rate of 3 is kept" in side.notice
    side.lab.type_rate("0.1")
    assert side.notice == ""


def test_digits_bring_a_network_that_learns_them_and_the_spiral_takes_it_away(sidebar):
    side = sidebar().open_all()
    side.click("Digits")
    assert "Alpaydin" in side.root.inner_text()
    side.lab.evaluate("lab.travel(1000)")
    assert side.lab.settle().evaluate("lab.state.metrics.test_accuracy") > 0.93
    side.click("Spiral")
    assert side.lab.evaluate("lab.asked") == {"data.name": "spiral"}


def test_a_network_that_the_user_chose_stays_when_the_data_changes(sidebar):
    side = sidebar("#net.hidden=7").open_all()
    side.click("Curve")
    assert (side["net.hidden"], side["net.activation"]) == ([7], "sigmoid")


def test_first_weights_follow_a_growing_network_and_say_so(sidebar):
    side = sidebar("#net.hidden=8&net.activation=relu")
    side.type("Hidden layers", 6)
    assert side["net.init"] == "he"
    assert "First weights" in side.notice
    side.type("Hidden layers", 1)
    assert side["net.init"] == "normal"


def test_first_weights_that_the_user_chose_stay_with_a_warning(sidebar):
    side = sidebar("#net.hidden=8&net.activation=relu&net.init=normal")
    side.type("Hidden layers", 6)
    assert side["net.init"] == "normal"
    side.click("Use He weights")
    assert side["net.init"] == "he"
    assert side.root.locator(".warning").is_hidden()


def test_a_planted_mistake_is_shown_and_can_be_removed(sidebar):
    side = sidebar(f"#net.slip={next(iter(SLIPS))}")
    side.click("Remove it")
    assert side["net.slip"] is None


def test_a_network_past_the_limit_is_narrowed_to_fit(sidebar):
    side = sidebar("#net.hidden=512").open_all()
    side.click("Hidden layers: one more")
    # 2-w-w-3 has w² + 7w + 3 parameters.
    assert side["net.hidden"] == [496, 496]
    assert "249,491 of 250,000" in side.root.inner_text()
    assert "496" in side.notice


def test_mixed_activations_survive_a_change_of_depth(sidebar):
    side = sidebar("#net.hidden=3,3&net.activation=relu,tanh")
    side.click("Hidden layers: one more")
    assert side["net.activation"] == ["relu", "tanh", "tanh"]
    side.type("Hidden layers", 0)
    assert side.control("Neurons").is_hidden()
    side.click("Hidden layers: one more")
    assert side["net.hidden"] == [4]


def test_fewer_classes_drop_the_points_painted_in_the_lost_one(sidebar):
    side = sidebar("#data.points=0.1,0.1,2;0.5,0.5,1").open_all()
    side.click("Classes: one less")
    assert side["data.points"] == [[0.5, 0.5, 1]]
    assert "1 painted point was removed" in side.notice
    side.lab.press("Undo")
    assert (len(side["data.points"]), side.notice) == (2, "")


def test_a_new_run_says_what_it_leaves_behind_and_the_same_value_starts_none(sidebar):
    side = sidebar("#data.noise=0.4&net.frozen=W1&train.batch_size=7").open_all()
    side.lab.evaluate("(lab.edit('W2', [0, 0], 2), lab.finishUpdate())")
    side.type("Noise", "0,40")
    side.type("Neurons", 4)
    assert side.lab.text("updates") == "1"
    side.click("Moons")
    assert "defaults: Noise, Frozen weights." in side.notice
    assert "set by hand" in side.notice
    side.click("Circle")
    assert side.notice == ""


def test_an_address_for_the_digits_warns_of_its_first_weights(sidebar):
    warning = sidebar("#data.name=digits").root.locator(".warning")
    assert "N(0, 1) first weights are large" in warning.inner_text()
    assert warning.is_visible()


def test_the_loss_chart_marks_a_change_in_the_pages_words(sidebar):
    side = sidebar()
    side.lab.press("Finish batch")
    side.type("Batch size", 20)
    expect(side.lab.page.get_by_test_id("loss-chart")).to_contain_text("Batch size 20")
    side.choose("Optimiser", "rmsprop")
    expect(side.lab.page.get_by_test_id("loss-chart")).to_contain_text("RMSprop")


def test_after_a_refusal_the_field_shows_the_run_again(sidebar):
    side = sidebar().open_all()
    side.type("Points", 0)
    assert "nothing to train on" in side.notice
    assert side.control("Points").input_value() == "300"


@pytest.mark.parametrize("fragment", ["#data.name=iris", INLINE])
def test_controls_that_do_not_apply_go_away_or_say_why(sidebar, fragment):
    side = sidebar(fragment).open_all()
    for name in ("Points", "Noise", "Classes", "Extra inputs"):
        assert side.control(name).is_hidden()
    side.lab.button("Draw points").click(force=True)
    assert "generated data only" in side.notice
    side.click("Moons")
    side.click("Draw points")
    assert side.lab.evaluate("lab.state.painting")


def test_a_built_in_set_leaves_a_worked_examples_settings_behind(sidebar):
    side = sidebar(f"{INLINE}&net.hidden=2&train.optimizer=adam")
    side.click("Circle")
    assert side.lab.evaluate("lab.asked") == {"data.name": "circle"}


def test_a_built_in_set_keeps_a_rate_that_was_set_for_a_table_with_its_optimiser(sidebar):
    side = sidebar()
    rows = "".join(f"{n},{n % 7},{'ab'[n % 2]}\n" for n in range(40))
    with side.lab.page.expect_file_chooser() as chooser:
        side.lab.button("Your file…").click()
    chooser.value.set_files(
        {"name": "t.csv", "mimeType": "text/csv", "buffer": f"u,v,kind\n{rows}".encode()}
    )
    side.lab.page.locator("dialog .primary").click()
    side.lab.wait_for("lab.state.run.spec.data.name === 'table'")
    side.lab.settle().type_rate("0.02")
    side.click("Circle")
    kept = {"data.name": "circle", "train.lr": 0.02, "train.optimizer": "adam"}
    assert side.lab.evaluate("lab.asked") == kept


def test_regression_offers_only_a_loss_that_can_reach_its_targets(sidebar):
    side = sidebar("#data.name=curve").open_all()
    offered = side.control("Loss function").locator("option:enabled")
    assert offered.all_text_contents() == ["Squared error"]
    assert side.lab.button("x₂²").is_hidden()


def embedded(visit, fragment, width=900, height=560):
    lab = visit(fragment, viewport={"width": width, "height": height})
    lab.page.wait_for_selector("body.embedded")
    return lab


def test_an_embedded_page_shows_only_what_is_named_and_still_works(visit):
    lab = embedded(visit, "#embed=play,prediction,neurons&data.name=xor")
    for selector in ("#masthead", "#step", "#rate", "#network", "#loss-card", ".sets"):
        assert lab.page.locator(selector).is_hidden()
    assert lab.page.locator("#prediction").is_visible()
    assert lab.page.locator("#settings h2:visible").all_inner_texts() == ["Network"]
    lab.press("Neurons: one more").press("Play")
    lab.wait_for("lab.state.run.step > 20 && location.hash.includes('hidden=5')")
    assert "embed=play,prediction,neurons" in lab.page.url
    way_out = lab.page.get_by_role("link", name="Open in Backprop Lab")
    assert way_out.get_attribute("href") == "/#data.name=xor&net.hidden=5"
    lab.press("Pause")
    assert lab.serious_findings() == []


@pytest.mark.parametrize(
    ("parts", "width", "height"),
    [("", 900, 560), ("play,rate,sets,prediction,loss", 720, 420), ("play,prediction", 340, 480)],
)
def test_embedded_pages_fit_small_frames(visit, parts, width, height):
    lab = embedded(visit, f"#embed={parts}", width, height)
    assert overflow(lab.page.locator("html")) == [0, 0]


def test_an_unknown_part_is_named_and_leaving_embed_mode_brings_everything_back(visit):
    lab = embedded(visit, "#embed=play,<b>x")
    assert "no part “<b>x”" in lab.page.locator("#notices").inner_text()
    lab.page.evaluate("location.hash = ''")
    lab.page.locator("#masthead").wait_for()
    assert lab.page.locator(".left-out").count() == 0


def test_the_dialogs_html_embeds_the_chosen_parts_in_another_page(visit):
    lab = visit("#data.name=moons&net.hidden=6")
    lab.evaluate("(await import('./static/setup/embed-dialog.js')).openEmbedDialog(lab)")
    dialog = lab.page.get_by_role("dialog")
    dialog.get_by_label("Diagram").uncheck()
    dialog.get_by_label("Optimiser").check()
    dialog.frame_locator("iframe").get_by_label("Optimiser").wait_for()
    html = dialog.get_by_label("HTML").input_value()

    holder = lab.page.context.new_page()
    article = lab.page.url.split("#")[0] + "article"
    holder.route(article, lambda route: route.fulfill(body=html, content_type="text/html"))
    holder.goto(article)
    frame = holder.frame_locator("iframe")
    frame.locator("body.embedded[data-settled]").wait_for()
    assert frame.get_by_label("Optimiser").is_visible()
    assert frame.locator("#network").is_hidden()
    assert frame.get_by_label("Neurons", exact=True).input_value() == "6"
