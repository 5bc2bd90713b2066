"""Tables saved as text: their encoding, their separator and their first rows."""

import codecs
import csv
import io
import re
from itertools import islice

import chardet
import pandas as pd

from ...errors import Refusal
from ...schema import quoted
from ...spec.table import Mark, Reading, Separator
from . import aligned
from .bounds import too_big
from .head import HEAD_ROWS, Head, Rows
from .layout import Layout
from .parsing import Body, parse, unclosed_quote
from .separators import guess_separator, split
from .uneven import check_long_rows, check_quotes, short_row_notes

HEAD_BYTES = 1 << 20
WHOLLY_QUOTED = re.compile(rb'^"((?:[^"\n]|"")*+)"(?=\r?$)', re.MULTILINE)
NOT_ASCII = re.compile(r"[^\s,;|\"]{0,20}[^\x00-\x7f][^\s,;|\"]{0,20}")


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and its encoding under Python's name."""
    encoding = (
        encoding
        or chardet.detect(content, max_bytes=len(content), prefer_superset=False)["encoding"]
    )
    if encoding is None:
        raise Refusal(
            "table_format",
            "This file is neither text nor a workbook. Save the table as CSV or xlsx. "
            "If it is compressed, unpack it first.",
        )
    try:
        name = codecs.lookup(encoding).name
        if name in ("punycode", "idna"):  # these are for host names, and take quadratic time
            raise LookupError(name)
        return content.decode(name), name
    except UnicodeDecodeError as error:
        row = content.count(b"\n", 0, error.start) + 1
        message = f"Row {row:,} isn't valid {encoding}. Choose another encoding."
    except (LookupError, ValueError):
        message = f"There is no encoding called {quoted(encoding)}. Try utf-8 or cp1252."
    raise Refusal("table_encoding", message)


def plain_utf8(data: bytes) -> bytes:
    """The text as pandas likes it: no padding characters, and no empty rows at the end."""
    data = data.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"")
    if re.search(rb"\r[^\n]", data[:HEAD_BYTES]):
        data = re.sub(rb"\r*\n|\r", b"\n", data)
    tail = data[-200:]
    if tail.count(b"\n", len(tail.rstrip(b",;\t \r\n\x1a"))) > 1 or tail.endswith(b"\x1a"):
        end = data.find(b"\n", len(data.rstrip(b",;\t \r\n\x1a")))
        data = data[: end + 1] if end >= 0 else data.rstrip(b"\x1a")
    return data


def unwrapped(data: bytes) -> bytes:
    """A spreadsheet that took each line for one cell saves it again between quotation marks."""
    lines = list(islice(io.BytesIO(data), 20))
    if sum(bool(WHOLLY_QUOTED.match(line)) for line in lines) <= len(lines) / 2:
        return data
    return WHOLLY_QUOTED.sub(lambda line: line[1].replace(b'""', b'"'), data)


def first_lines(data: bytes) -> list[str]:
    lines = list(islice(io.BytesIO(data[:HEAD_BYTES]), HEAD_ROWS))
    if len(data) > HEAD_BYTES and not lines[-1].endswith(b"\n"):
        lines.pop()
    if len(data) > HEAD_BYTES and len(lines) < 2:
        raise too_big("A line of this file is over 500 kB long. Save a table with a row a line.")
    return [line.decode() for line in lines]


class TextFile:
    def __init__(self, content: bytes, reading: Reading) -> None:
        text, encoding = decode(content, reading.encoding)
        self.notes: list[str] = []
        self.sheets: list[str] = []
        if not encoding.startswith("utf") and not text.isascii():
            self.notes.append(encoding_note(text, encoding))
        is_utf8 = encoding in ("ascii", "utf-8")
        self.data = unwrapped(plain_utf8(content if is_utf8 else text.encode(errors="replace")))
        lines = first_lines(self.data)
        if re.match(r'\s*(\[\s*[\[{]|\{\s*"|<\?xml|<!doctype|<html|%pdf)', text[:99].lower()):
            raise Refusal(
                "table_format", "This file is a document, not a table. Save it as CSV or xlsx."
            )
        chosen = reading.separator or guess_separator(lines)
        if reading.separator is None and chosen == "spaces" and aligned.needs_positions(lines):
            chosen = "aligned"
        self.reading = Reading(encoding=encoding, separator=chosen)
        self.separator: Separator = "tab" if chosen == "aligned" else chosen
        if chosen == "aligned":
            self.data = aligned.with_tabs(self.data.decode(), lines).encode()
            lines = first_lines(self.data)
        self.head, self.offsets = self.split_head(lines)

    def split_head(self, lines: list[str]) -> tuple[Rows, list[int]]:
        """The first rows, and the byte at which each starts. A quoted cell may span lines."""
        rows: Rows = []
        offsets = [0]
        file = io.BytesIO(self.data)
        try:
            for row in split((file.readline().decode() for _ in lines), self.separator):
                rows.append([text.strip() for text in row])
                offsets.append(file.tell())
        except csv.Error:
            raise unclosed_quote(len(rows) + 1) from None
        return rows, offsets

    def rows_at(self, numbers: list[int]) -> Rows:
        rows = list(split(map(bytes.decode, io.BytesIO(self.data)), self.separator))
        return [rows[number - 1] for number in numbers]

    def body(self, head: Head, layout: Layout, decimal: Mark) -> pd.DataFrame:
        """The rows from `layout.first` on. A column holds numbers, or else the cells' text."""
        body = Body(self.data, self.offsets[layout.first], layout.first, self.separator)
        frame = parse(body, head, layout, decimal)
        check_quotes(body, frame, self.head)
        width = max(head.width, len(layout.names))
        check_long_rows(frame, width, layout.names)
        self.notes += short_row_notes(body, frame, head.width)
        return frame.iloc[:, :width] if frame.shape[1] > width else frame


def encoding_note(text: str, encoding: str) -> str:
    at = next(match.start() for match in re.finditer(r"[^\x00-\x7f]", text))
    example = next(NOT_ASCII.finditer(text, max(0, at - 20)))[0]
    return f"Read as {encoding}: if {quoted(example)} looks wrong, choose another encoding."
