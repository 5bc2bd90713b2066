"""`backprop-lab show`."""


def show() -> None:
    raise SystemExit("This command is not built yet.")
