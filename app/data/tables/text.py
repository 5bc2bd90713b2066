"""Tables saved as text: their encoding and their separator."""

import codecs
import io
import re
from collections.abc import Callable
from functools import partial
from itertools import islice

import chardet

from nncore.messages import say

from ...errors import Refusal
from ...jobs import Job, unsliced
from ...schema import quoted
from ...spec.table import Reading
from .body import BLOCK_BYTES, blocks_of
from .bounds import too_big
from .layout import HEAD_ROWS
from .separators import find_cuts, guess_separator, needs_positions, with_tabs

# Unicode, and the Windows code pages in which spreadsheets save.
ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp874", "cp932", "gb18030", "cp949", "big5", *(f"cp{n}" for n in range(1250, 1258))),
]
HEAD_BYTES = 1 << 20
WHOLLY_QUOTED = re.compile(r'^"((?:[^"\n]|"")*+)"(?=\r?$)')
DOCUMENT = re.compile(rb'\s*(\[\s*[\[{]|\{\s*"|<\?xml|<!doctype|<html|%pdf)', re.IGNORECASE)
NOT_ASCII = re.compile(r"[^\s,;|\"]{0,20}[^\x00-\x7f][^\s,;|\"]{0,20}")


def decode(content: bytes, encoding: str | None) -> tuple[bytes, str, list[str]]:
    """The text in UTF-8 with no padding characters, its encoding under Python's name, and notes."""
    telling = BLOCK_BYTES if content.isascii() else len(content)  # An accent may come late.
    encoding = encoding or chardet.detect(
        content, max_bytes=telling, prefer_superset=False, include_encodings=ENCODINGS
    ).get("encoding")
    if encoding is None:
        raise Refusal("table_format", say("reading.not_text"))
    try:
        name = codecs.lookup(encoding).name
        if name in ("punycode", "idna"):  # these are for host names, and take quadratic time
            raise LookupError(name)
        text = "" if name in ("ascii", "utf-8") and content.isascii() else content.decode(name)
    except UnicodeDecodeError as error:
        row = content.count(b"\n", 0, error.start) + 1
        raise Refusal("table_encoding", say("reading.invalid", row=row, name=encoding)) from None
    except (LookupError, ValueError):
        raise Refusal("table_encoding", say("reading.no_encoding", name=quoted(encoding))) from None
    notes = []
    if not name.startswith("utf") and (first := re.search(r"[^\x00-\x7f]", text)):
        word = next(NOT_ASCII.finditer(text, max(0, first.start() - 20)))[0]
        notes.append(say("reading.old_encoding", name=name, word=quoted(word)))
    data = content if name in ("ascii", "utf-8") else text.encode(errors="replace")
    data = data.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"").rstrip(b"\x1a")
    if b"\r" in data and re.search(rb"\r[^\n]", data):
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data, name, notes


def first_lines(data: bytes) -> list[str]:
    lines = list(islice(io.BytesIO(data[:HEAD_BYTES]), HEAD_ROWS))
    if len(data) > HEAD_BYTES and not lines[-1].endswith(b"\n"):
        lines.pop()
    if len(data) > HEAD_BYTES and len(lines) < 2:
        raise too_big(say("reading.long_line"))
    return [line.decode() for line in lines]


def rewritten(data: bytes, change: Callable[[str, int], str]) -> Job[bytes]:
    """`change` is given each line and its number."""
    blocks, done = [], 0
    for block in blocks_of(io.BytesIO(data), BLOCK_BYTES // 4):
        lines = list(enumerate(io.BytesIO(block), done + 1))
        blocks.append("".join(change(line.decode(), row) for row, line in lines).encode())
        done += len(lines)
        yield
    return b"".join(blocks)


def open_text(content: bytes, asked: Reading) -> Job[tuple[bytes, Reading, list[str]]]:
    """The text in UTF-8, its encoding and separator, and notes."""
    data, name, notes = yield from unsliced(partial(decode, content, asked.encoding), len(content))
    lines = first_lines(data)
    if DOCUMENT.match(data[:99]):
        raise Refusal("table_format", say("reading.document"))
    if sum(bool(WHOLLY_QUOTED.match(line)) for line in lines[:20]) > len(lines[:20]) / 2:
        # A spreadsheet that took each line for one cell saves it again between quotation marks.
        unwrap = partial(WHOLLY_QUOTED.sub, lambda line: line[1].replace('""', '"'))
        data = yield from rewritten(data, lambda line, _: unwrap(line))
        lines = first_lines(data)
    chosen = asked.separator or guess_separator(lines)
    if asked.separator is None and chosen == "spaces" and needs_positions(lines):
        chosen = "aligned"
    if chosen == "aligned":
        data = yield from rewritten(data, partial(with_tabs, *find_cuts(lines)))
    return data, Reading(encoding=name, separator=chosen), notes
