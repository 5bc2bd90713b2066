import numpy as np
import pytest


def flat(params):
    return np.concatenate([np.ravel(array) for array in params.values()])


@pytest.fixture(scope="module")
def runs(api, inline):
    walked = [api("start", spec={"data": inline})["run"]]
    for _ in range(12):
        walked.append(api("train", run=walked[-1], steps=20)["run"])
    return walked


@pytest.fixture(scope="module")
def path(runs):
    return [run["params"] for run in runs]


def test_over_two_weights_each_point_is_the_loss_with_those_weights(api, runs, inline, plain_loss):
    drawn = api("landscape", run=runs[-1], weights=["W1.1.2", "b2.0"], aspect=2)
    params = {name: np.array(array) for name, array in runs[-1]["params"].items()}
    assert drawn["here"] == [params["W1"][1, 2], params["b2"][0]]
    for row, params["b2"][0] in zip(drawn["losses"], drawn["y"], strict=True):
        for loss, params["W1"][1, 2] in zip(row, drawn["x"], strict=True):
            assert loss == pytest.approx(plain_loss(params, inline["x"], inline["t"]), rel=1e-9)


def test_over_the_paths_plane_each_point_is_the_loss_there(api, runs, path, inline, plain_loss):
    drawn = api("landscape", run=runs[-1], path=path)
    u, v = drawn["directions"]
    for i, j in [(0, 0), (3, 30), (40, 11)]:
        a, b = drawn["x"][j], drawn["y"][i]
        params = {k: path[-1][k] + a * np.array(u[k]) + b * np.array(v[k]) for k in u}
        expected = plain_loss(params, inline["x"], inline["t"])
        assert drawn["losses"][i][j] == pytest.approx(expected, rel=1e-9)


def test_the_plane_captures_the_share_that_the_two_largest_singular_values_hold(api, runs, path):
    drawn = api("landscape", run=runs[5], path=path)
    offsets = np.array([flat(params) for params in path]) - flat(path[5])
    squares = np.linalg.svd(offsets, compute_uv=False) ** 2
    assert drawn["captured"] == pytest.approx(squares[:2].sum() / squares.sum())
    directions = np.array([flat(each) for each in drawn["directions"]])
    assert drawn["path"] == pytest.approx(offsets @ directions.T)


def test_the_arrow_is_the_backpropagated_gradient_of_the_whole_loss(api, runs):
    spec = runs[3]["spec"]
    whole = spec | {"train": spec["train"] | {"batch_size": 30}}
    grads = api("step", run=runs[3] | {"spec": whole, "position": 0})["grads"]
    drawn = api("landscape", run=runs[3], weights=["W2.3.1", "b1.2"])
    assert drawn["gradient"] == pytest.approx([grads["W2"][3][1], grads["b1"][2]], abs=1e-8)


def test_weights_that_are_not_named_are_those_that_moved_most(api, runs, path):
    moved = {
        ".".join([name, *map(str, index)]): size
        for name in path[0]
        for index, size in np.ndenumerate(np.ptp([params[name] for params in path], axis=0))
    }
    drawn = api("landscape", run=runs[-1], path=path, weights=[])
    assert drawn["weights"] == sorted(moved, key=moved.get, reverse=True)[:2]


@pytest.mark.parametrize("points", [0, 1, 3])
def test_a_path_that_goes_nowhere_still_has_a_plane(api, runs, points):
    drawn = api("landscape", run=runs[0], path=[runs[0]["params"]] * points)
    assert drawn["captured"] is None
    assert np.ptp(drawn["losses"]) > 0


@pytest.mark.parametrize(
    ("weights", "words"),
    [(["W9.0.0"], "no parameter 'W9.0.0'"), (["W1"], "single"), (["b1.0", "b1.0"], "different")],
)
def test_bad_weights_are_refused(runs, refusal, weights, words):
    assert words in refusal("landscape", run=runs[0], weights=weights)


def test_a_path_of_another_network_is_refused(api, runs, refusal):
    other = api("start", spec={"net": {"hidden": [5]}})["run"]["params"]
    assert "path.0.W1 has shape" in refusal("landscape", run=runs[0], path=[other])
