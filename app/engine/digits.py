"""Numbers in a message that compares them."""


def beside(figure: float, bound: float) -> str:
    """`figure`, with enough digits to be seen to lie on its own side of `bound`."""
    for digits in range(4, 17):
        text = f"{figure:.{digits}g}"
        if (float(text) < bound, float(text) > bound) == (figure < bound, figure > bound):
            return text
    return exact(figure)


def exact(number: float) -> str:
    """The shortest text that is read back as `number`."""
    return repr(float(number)).removesuffix(".0")
