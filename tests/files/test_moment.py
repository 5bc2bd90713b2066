import base64
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

# Written from the documented format: step 7, epoch 0, position 70, count 7, cursor 3.
NUMBERS = [0.5, -1.0, 2.0, 0.25, -0.125, 3.0, 1.0, 0.0, -2.0]
TEXT = base64.urlsafe_b64encode(struct.pack("<9d", *NUMBERS)).decode().rstrip("=")
LINK = {"fragment": "#net.hidden=", "moment": f"1.7.0.70.7.3.{TEXT}"}
RUN_KEYS = ("format", "spec", "step", "epoch", "position", "params", "optimizer")


def test_a_link_in_format_1_opens(api):
    opened = api("moment", **LINK)
    assert opened["params"] == {"W1": [NUMBERS[:3], NUMBERS[3:6]], "b1": NUMBERS[6:]}
    assert (opened["step"], opened["position"], opened["cursor"]) == (7, 70, 3)
    assert [each["step"] for each in opened["history"]["checkpoints"]] == [7]


def test_a_link_in_format_2_has_the_sample(api):
    opened = api("moment", **LINK | {"moment": f"2.7.0.70.7.3.4.{TEXT}"})
    assert (opened["step"], opened["cursor"], opened["sample"]) == (7, 3, 4)
    run = {key: opened[key] for key in RUN_KEYS}
    assert api("share", run=run, cursor=3, sample=4)["moment"] == f"2.7.0.70.7.3.4.{TEXT}"


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
def test_a_link_gives_back_the_very_run_and_its_past(api, optimizer):
    start = api("start", spec={"train": {"optimizer": optimizer}})
    reply = api("train", run=start["run"], steps=130)
    moment = api("share", run=reply["run"])["moment"]
    opened = api("moment", fragment=f"train.optimizer={optimizer}", moment=moment)
    assert {key: opened[key] for key in RUN_KEYS} == reply["run"]
    assert opened["history"]["curves"]["train_loss"][1:] == reply["curves"]["train_loss"]


def test_weights_that_do_not_fit_a_link_are_sent_to_the_file(api, refusal):
    run = api("start", spec={"net": {"hidden": [64, 64]}})["run"]
    assert "4,547 numbers" in refusal("share", run=run)


NAN = base64.urlsafe_b64encode(struct.pack("<9d", *[float("nan")] * 9)).decode()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"moment": LINK["moment"][:-1]}, "cut short"),
        ({"moment": f"1.7.0.70.7.3.{NAN}"}, "cut short"),
        ({"fragment": "#net.hidden=5"}, "aren't this set-up's"),
        ({"moment": f"2.7.0.70.7.3.{TEXT}"}, "cut short"),
        ({"moment": "3.whatever"}, "in format 3"),
    ],
)
def test_a_bad_link_is_refused_with_its_cause(refusal, change, cause):
    assert cause in refusal("moment", **LINK | change)


def test_a_link_to_a_far_step_opens_without_replaying_all_of_it(api):
    far = 10**15 - 1
    assert api("moment", **LINK | {"moment": f"1.{far}.{far}.{far}.{far}.0.{TEXT}"})["step"] == far


@settings(max_examples=200)
@given(
    st.integers(0, len(LINK["moment"])),
    st.integers(0, 2),
    st.text(max_size=2) | st.text("0189._-fA", max_size=2),
)
def test_a_link_damaged_anywhere_opens_or_is_refused(client, at, dropped, added):
    moment = LINK["moment"][:at] + added + LINK["moment"][at + dropped :]
    response = client.post("api/moment", json=LINK | {"moment": moment})
    assert response.status_code in (200, 422)
    if response.status_code == 200:
        assert client.post("api/open", content=response.content).status_code == 200
