"""`backprop-lab check`."""


def check() -> None:
    raise SystemExit("This command is not built yet.")
