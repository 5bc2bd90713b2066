"""Printing mathematics to a console whose encoding lacks its symbols, as Windows' often does."""

import codecs
import io
import sys
from unicodedata import normalize

SPELLINGS = str.maketrans(
    {"ᵀ": ".T", "−": "-", "×": "*", "·": "*", "²": "^2", "→": "->", "←": "<-", "≈": "~"}
    | {"√": "sqrt", "Σ": "sum", "σ": "sigma", "ε": "epsilon", "∂": "d", "∞": "inf"}
    | {"“": '"', "”": '"'}
)


def spell_in_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end].translate(SPELLINGS)
    plain = normalize("NFKC", lacking).translate(SPELLINGS)  # ⁻ becomes −, which has a spelling.
    return plain.encode("ascii", "backslashreplace").decode(), error.end


def spell_out_missing_symbols() -> None:
    """From now on, printing Wᵀ gives W.T there, and raises nothing."""
    codecs.register_error("spell_in_ascii", spell_in_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell_in_ascii")
