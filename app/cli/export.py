"""`backprop-lab export`."""


def export() -> None:
    raise SystemExit("This command is not built yet.")
