"""A folder of pictures, from the picker to a run that outlasts a reload."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.servers import running

ORIENTATION, TURN_RIGHT = 0x0112, 6


def save(path, pixels, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.asarray(pixels, np.uint8)).save(path, **options)


def choose(lab, folder):
    lab.page.locator("#picture-folder").set_input_files(folder)
    return lab.page.get_by_role("dialog")


def drop(lab, folders):
    session = lab.page.context.new_cdp_session(lab.page)
    data = {"items": [], "files": list(map(str, folders)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 300, "data": data})


def use(lab):
    lab.button("Use this table").click()
    lab.wait_for("lab.state.run.spec.data.table")
    return lab.settle()


def first_test_image(lab):
    lab.press("A test image").press("Follow it in").wait_for("lab.state.probe?.pass")
    return np.reshape(lab.evaluate("lab.state.probe.x"), (-1, 28, 28))


@pytest.mark.both_doors
def test_photos_keep_their_colour_aspect_turn_and_split_and_outlast_a_reload(visit, tmp_path):
    folder, names = tmp_path / "pets", ["=1+1", 'a, "b"', "猫"]
    for k, name in enumerate(names):
        for i in range(3):
            save(folder / "train" / name / f"{i}.png", np.full((9, 30, 3), (90 * k, 50 * i, 9)))
    sideways = np.full((400, 800, 3), 128)
    sideways[50:-50, 50:400], sideways[50:-50, 400:-50] = (255, 0, 0), (0, 0, 255)
    exif = Image.Exif()
    exif[ORIENTATION] = TURN_RIGHT
    save(folder / "test" / "猫" / "photo.JPG", sideways, exif=exif, quality=95)
    for litter in (".DS_Store", "train/猫/Thumbs.db", "README.txt", "train/猫/broken.png"):
        (folder / litter).write_text("no picture")

    lab = visit()
    dialog = choose(lab, folder)
    expect(dialog.get_by_role("alert")).to_contain_text("pets/train/猫/broken.png")
    lab.button("Go on without it").click()
    expect(dialog).to_contain_text("10 colour images of 28×28 pixels")
    expect(dialog.locator(".notes")).to_contain_text("is left out: pets/README.txt")
    assert dialog.locator("figcaption").all_inner_texts() == names
    assert lab.serious_findings() == []

    scene = use(lab).evaluate("lab.state.scene")
    assert (scene["output_names"], scene["input_shape"]) == (names, [3, 28, 28])
    assert (scene["train"]["rows"], scene["test"]["rows"]) == (9, 1)
    image = first_test_image(lab)
    top, bottom, beside = image[:, 7, 14], image[:, 20, 14], image[:, 14, 2]
    assert [*top, *bottom, *beside] == pytest.approx([1, 0, 0, 0, 0, 1, 0.5, 0.5, 0.5], abs=0.06)

    weights = lab.press("Finish batch").evaluate("lab.state.run.params.W1")
    lab.page.reload()
    assert lab.settle().evaluate("lab.state.run.params.W1") == weights


@pytest.mark.parametrize("ink", [0, 255], ids=["black", "white"])
def test_a_dropped_drawing_on_a_clear_background_is_ink_on_blank_paper(visit, tmp_path, ink):
    for i, path in enumerate(["test/a", "train/a", "train/b"]):
        pixels = np.full((56, 56, 4), (ink, ink, ink, 0))
        pixels[8 + 4 * i : 48, 20:36, 3] = 255
        save(tmp_path / path / "1.png", pixels)
    lab = visit()
    drop(lab, [tmp_path / "train", tmp_path / "test"])
    (image,) = first_test_image(use(lab))
    assert (image[14, 14], image[14, 3], image[0, 14]) == (1, 0, 0)


def test_a_folder_without_classes_or_past_the_limit_is_refused(visit, tmp_path, monkeypatch):
    for i in range(20):
        save(tmp_path / "ab"[i // 10] / f"{i}.png", np.full((8, 8), i))
    monkeypatch.setenv("BACKPROP_LAB_MAX_PICTURES", "10")
    with running() as server:
        lab = visit(url=server.url)
        expect(choose(lab, tmp_path / "a")).to_contain_text("aren't sorted into classes")
        dialog = choose(lab, tmp_path)
        expect(dialog).to_contain_text("holds 20 pictures, and the limit is 10")
        lab.button("Take 10 of them").click()
        expect(dialog.get_by_label("Classes")).to_have_text("a(5)b(5)")


def test_reading_shows_its_progress_and_can_be_stopped(visit, tmp_path):
    for i in range(12):
        save(tmp_path / "ab"[i % 2] / f"{i}.png", np.full((8, 8), i))
    lab = visit()
    # Two pictures are decoded, and the rest wait until they are let go.
    lab.page.evaluate("""() => {
        const [decode, held] = [createImageBitmap, new Promise((go) => (window.letGo = go))];
        window.files = 0;
        window.createImageBitmap = async (source, options) => {
            if (source instanceof Blob && ++window.files > 2) await held;
            return decode(source, options);
        };
    }""")
    expect(choose(lab, tmp_path).get_by_role("progressbar")).to_have_js_property("value", 2)
    lab.button("Stop").click()
    lab.evaluate("window.letGo()")
    lab.press("Finish batch")
    expect(lab.page.get_by_role("dialog")).to_have_count(0)
    assert lab.evaluate("[window.files, lab.state.run.spec.data.name]") == [5, "spiral"]
