"""Every entry of the tables behind the page's menus has its words in the catalogue."""

from backprop_lab.setup.choices import choices
from backprop_lab.setup.examples import EXAMPLES
from backprop_lab.spec.text import TEXT_SETS
from nncore import ACTIVATIONS, DATASETS, LOSSES, OPTIMIZERS, Tanh
from nncore.initializers import INITIALIZERS
from nncore.kinds import LAYERS, options_of
from nncore.messages import sentences
from nncore.schedules import SCHEDULES

LABELLED = {
    "dataset": DATASETS,
    "loss": LOSSES,
    "init": INITIALIZERS,
    "schedule": SCHEDULES,
}
LABELLED["layer"] = LAYERS
LABELLED["key"] = [
    f"{kind}_{key}" for kind in LAYERS for key in options_of(kind) if key != "layers"
]
LABELLED["example"] = [
    name.replace("-", "_")
    for name, spec in EXAMPLES.items()
    if spec["data"]["name"] in TEXT_SETS or DATASETS[spec["data"]["name"]].image
]
NAMED_BY_CLASS = {"activation": ACTIVATIONS, "optimizer": OPTIMIZERS}


def keys(prefix, tables):
    return {f"{prefix}_{kind}_{name}" for kind, table in tables.items() for name in table}


def test_the_catalogue_has_the_words_of_every_choice_and_of_no_other():
    wanted = keys("label", LABELLED) | keys("about", LABELLED | NAMED_BY_CLASS)
    assert set(sentences("choices")) == wanted


def test_a_new_activation_is_in_the_menu_before_it_has_its_sentence(monkeypatch):
    class Softsign(Tanh):
        pass

    monkeypatch.setitem(ACTIVATIONS, "softsign", Softsign)
    offered = choices()["activations"][-1]
    assert (offered["name"], offered["label"], offered["about"]) == ("softsign", "Softsign", "")


def test_a_data_set_names_its_inputs_and_classes():
    iris, digits = DATASETS["iris"], DATASETS["digits"]
    assert iris.input_names == ("sepal length", "sepal width", "petal length", "petal width")
    assert iris.class_names == ("setosa", "versicolor", "virginica")
    assert "".join(digits.class_names) == "0123456789"
