import pytest


@pytest.mark.parametrize(
    ("fragment", "spec"),
    [
        ("#net.hidden=8,8&train.lr=0.03", {"net": {"hidden": [8, 8]}, "train": {"lr": 0.03}}),
        ("net.hidden=&lesson=xor", {"net": {"hidden": []}}),
        ("net.hidden=8%2C2&train.l2=1e+1", {"net": {"hidden": [8, 2]}, "train": {"l2": 10}}),
        ("net.activation=relu,sin", {"net": {"activation": ["relu", "sin"]}}),
        ("net.frozen=b1", {"net": {"frozen": ["b1"]}}),
        ("data.x=1,2;3,4&data.t=0,1", {"data": {"x": [[1, 2], [3, 4]], "t": [0, 1]}}),
        ("data.x=[[1]]&data.t=0.5;", {"data": {"x": [[1]], "t": [[0.5]]}}),
    ],
)
def test_an_address_sets_keys_of_the_spec(api, fragment, spec):
    assert api("link", fragment=fragment) == {"spec": spec}


@pytest.mark.parametrize(
    ("fragment", "cause"),
    [("net.hiden=3", "'hiden'"), ("train.lr=inf", "train.lr"), ("data.points=a,b", "data.points")],
)
def test_a_wrong_address_is_refused_by_its_key(refusal, fragment, cause):
    assert cause in refusal("link", fragment=fragment)
