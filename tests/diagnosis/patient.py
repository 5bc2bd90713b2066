"""A run with its curves, trained and diagnosed as the page would do it."""

from backprop_lab.diagnosis import diagnose
from backprop_lab.diagnosis.past import Past
from backprop_lab.jobs import finish
from backprop_lab.spec import Spec
from backprop_lab.training import start, train

COLUMNS = ("step", "rate", "train_loss", "test_loss")


def spec_of(settings):
    sections = {"train": {"lr": None}}
    for path, value in settings.items():
        section, key = path.split(".")
        if value is not None:
            sections.setdefault(section, {})[key] = value
    return Spec.read(sections)


class Patient:
    def __init__(self, settings):
        self.asked = settings
        reply = finish(start(spec_of(settings)))
        self.run, self.metrics, self.changed = reply["run"], reply["metrics"], 0
        self.curves = {name: reply["curves"][name] for name in COLUMNS}
        self.faults, self.trials = [], []

    def train(self, steps):
        last = self.run.step + steps
        while self.run.step < last:
            reply = finish(train(self.run, last - self.run.step))
            self.run, self.metrics = reply["run"], reply["metrics"]
            for name in COLUMNS:
                self.curves[name] += reply["curves"][name]
            if reply["stopped"]:
                break
        return self

    def findings(self):
        past = Past(**self.curves, changed=self.changed, showing=self.faults, trials=self.trials)
        diagnosis = finish(diagnose(self.run, past))
        found, self.trials = diagnosis["findings"], diagnosis["trials"]
        self.faults = [finding.fault for finding in found]
        return found

    def watch(self, steps, every):
        """The cause (else the fault), or None, after each stretch of `every` updates."""
        leading = []
        for _ in range(steps // every):
            found = self.train(every).findings()
            leading.append((found[0].cause or found[0].fault) if found else None)
        return leading

    def change(self, settings):
        keys = {path.removeprefix("train."): value for path, value in settings.items()}
        spec = self.run.spec
        spec = spec.model_copy(update={"train": spec.train.model_copy(update=keys)})
        self.run, self.changed = self.run.model_copy(update={"spec": spec}), self.run.step
        self.trials = []
        return self

    def given(self, cure):
        """The patient just after the cure."""
        if cure.back_to == 0:
            train = {f"train.{key}": value for key, value in self.run.spec.train}
            return Patient(self.asked | train | cure.settings)
        earlier = self if cure.back_to is None else Patient(self.asked).train(cure.back_to)
        return earlier.change(cure.settings)
