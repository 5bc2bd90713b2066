"""`backprop-lab train`."""


def train() -> None:
    raise SystemExit("This command is not built yet.")
