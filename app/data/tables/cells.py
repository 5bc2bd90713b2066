"""What one cell's text means: nothing, a number, a date, or a word."""

import math
import re
import unicodedata
from collections.abc import Iterable

from ...spec.table import Mark

MISSING = frozenset(
    {"", "?", "-", "--", "–", "—", ".", "..", "NA", "N/A", "n/a", "N.A.", "n.a.", "<NA>"}
    | {"NaN", "nan", "NAN", "NULL", "null", "\\N"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
)
# Among words these could be meant, as in "insurance: none". Among numbers they can't.
NOT_A_NUMBER = MISSING | {"None", "none", "na", "Na", "missing", "unknown", "Unknown"}

LONGEST_NUMBER = 400
UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\u200b\u200e\u200f\ufeff]")
CODES = "EUR|USD|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|MXN|SEK|NOK|DKK|PLN|CZK|HUF|RUB|zł|Kč|Ft|lei|TL"
CURRENCY = rf"(?:[A-Z]{{0,2}}\$|[£¥฿\u20a0-\u20c0元円원]|{CODES}|(?:Fr|Rs|Rp|kr|руб|грн)\.?)"
SIGNS = re.compile(rf"^([-+]?){CURRENCY} *| ?(?:[%°]|{CURRENCY})$")
# Prices leave out a zero: 751,- is a whole amount, and "$ -" is nothing.
DASHED = re.compile(rf"(?<=\d)[.,][-–—]+(?!\d)|^{CURRENCY} *[-–—]+$|^[-–—]+ *{CURRENCY}$")
# Accounts write −12.50 as (12.50) or 12.50-. A short (1) numbers a column, and 3- is a grade.
DEBIT = re.compile(r"^(\D?) *(?:\((.{3,})\)|(.{3,})-)$")
SPELLING = r"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{0} '’]\d{{2,3}})*[{0} '’]\d{{3}})(?:{1}\d*)?|{1}\d+)"
EXPONENT = r"(?:[eE][-+]?\d+)?"
NUMBER = {
    ".": re.compile(SPELLING.format(",", r"\.") + EXPONENT, re.ASCII),
    ",": re.compile(SPELLING.format(".", ",") + EXPONENT, re.ASCII),
}
TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
PLAIN = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)" + EXPONENT, re.ASCII)

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d{4}[-/]\d\d|\d{4}年\d\d?月(?:\d\d?日)?"
    rf"|(?:\d\d?[- ])?{MONTH}[- ]\d{{2,4}}|{MONTH} \d\d?,? \d{{4}}"
)
CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[-+]\d\d:?\d\d)?"
DATE = re.compile(rf"(?:{DAY})(?:[ T]{CLOCK})?|{CLOCK}", re.IGNORECASE)


def tidy(text: str) -> str:
    """One spelling for texts that look the same: no stray spaces, and accents composed."""
    return " ".join(unicodedata.normalize("NFC", UNSEEN.sub("", text)).split())


def number(text: str, decimal: Mark) -> float | None:
    """The value of "-1,234.5", "12 %", "$3" or "(2.50)", if `decimal` is the decimal mark."""
    if len(text) > LONGEST_NUMBER:
        return None
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if not NUMBER[decimal].fullmatch(text):
        text = DASHED.sub(lambda dash: "" if dash.start() else "0", text)
        text = DEBIT.sub(r"-\1\2\3", text)
        text = SIGNS.sub(lambda sign: sign[1] or "", text)
        if not NUMBER[decimal].fullmatch(text):
            return None
    value = float(text.translate(TO_PYTHON[decimal]))
    return value if math.isfinite(value) else None


def value_of(text: str, mark: Mark = ".") -> float:
    """A number that only makes sense with the other decimal mark is read with that one."""
    text = tidy(text)
    for each in (mark, "," if mark == "." else "."):
        if (value := number(text, each)) is not None:
            return value
    return math.inf if re.fullmatch(r"(?i)[-+]?inf(inity)?", text) else math.nan


def is_number(text: str) -> bool:
    return bool(PLAIN.fullmatch(text)) or math.isfinite(value_of(text))


def folded(text: str) -> str:
    """What "Male", "MALE" and "male." have in common."""
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".")


def is_date(text: str) -> bool:
    return DATE.fullmatch(text) is not None


def is_word(text: str) -> bool:
    return text not in NOT_A_NUMBER and not is_number(text)


def evident_mark(texts: Iterable[str]) -> Mark | None:
    """The decimal mark that most of the telling cells show. "4,1" tells; "4,100" doesn't."""
    marked = (text for text in texts if "," in text or "." in text)
    lead = sum((number(text, ".") is None) - (number(text, ",") is None) for text in marked)
    return None if lead == 0 else "," if lead > 0 else "."


def spell(value: float) -> str:
    """A number as a name: 3, not 3.0."""
    return repr(value).removesuffix(".0")
