"""Tables saved as text: decoded by chardet, and parsed by pandas."""

import codecs
import csv
import io
import re
from itertools import islice

import chardet
import pandas as pd

from ..errors import Refusal
from . import aligned
from .bounds import check_cells, check_rows, too_big
from ..model import quoted
from .cells import NOT_A_NUMBER, PLAIN
from .head import HEAD_ROWS, Head, Rows, cell
from .layout import Layout
from .separators import CHARACTERS, guess_separator, split
from .spec import Mark, Reading, Separator

HEAD_BYTES = 1 << 20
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


def plain_utf8(text: str) -> bytes:
    """The text as pandas likes it: no padding characters, and no empty rows at the end."""
    data = text.removeprefix("\ufeff").replace("\0", "").encode(errors="replace")
    if re.search(rb"\r(?!\n)", data[:HEAD_BYTES]):
        data = re.sub(rb"\r*\n|\r", b"\n", data)
    tail = data[-200:]
    if tail.count(b"\n", len(tail.rstrip(b",;\t \r\n\x1a"))) > 1 or tail.endswith(b"\x1a"):
        end = data.find(b"\n", len(data.rstrip(b",;\t \r\n\x1a")))
        data = data[: end + 1] if end >= 0 else data.rstrip(b"\x1a")
    return data


def first_lines(data: bytes) -> list[str]:
    lines = list(islice(io.BytesIO(data[:HEAD_BYTES]), HEAD_ROWS))
    if len(data) > HEAD_BYTES and not lines[-1].endswith(b"\n"):
        lines.pop()
    if len(data) > HEAD_BYTES and len(lines) < 2:
        raise too_big("A line of this file is over 500 kB long. Save a table with a row a line.")
    return [line.decode() for line in lines]


def uneven(message: str) -> Refusal:
    return Refusal("table_uneven", message)


def unclosed_quote(row: int) -> Refusal:
    return uneven(
        f'A quotation mark (") opens in row {row:,} and swallows the rows after it. '
        "Remove it, or close it."
    )


class TextFile:
    def __init__(self, content: bytes, reading: Reading) -> None:
        text, encoding = decode(content, reading.encoding)
        self.notes: list[str] = []
        self.sheets: list[str] = []
        if not encoding.startswith("utf") and not text.isascii():
            self.notes.append(encoding_note(text, encoding))
        self.data = plain_utf8(text)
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

    def body(self, head: Head, layout: Layout, decimal: Mark) -> pd.DataFrame:
        """The rows from `layout.first` on. A column holds numbers, or else the cells' text."""
        start = self.offsets[layout.first]
        lines = self.data.count(b"\n", start) + (not self.data.endswith(b"\n"))
        self.check_size(lines, head.width)
        widest = max(map(len, [layout.names, *self.head[layout.first :]]))
        frame = self.parse(start, lines, widest, word_columns(head, decimal), decimal, layout.first)
        frame.index += layout.first + 1
        width = max(head.width, len(layout.names))
        self.check_quotes(frame, lines, layout.first)
        self.check_long_rows(frame, width, layout.names)
        self.check_short_rows(frame, head.width, start)
        return frame.iloc[:, :width] if frame.shape[1] > width else frame

    def check_size(self, lines: int, width: int) -> None:
        """Refuse before parsing. Some lines may be empty, so the exact count comes later."""
        share_used = sum(map(any, self.head)) / len(self.head)
        check_rows(int(lines * share_used * 0.99))
        check_cells(int(lines * 0.99), width)

    def parse(
        self, start: int, lines: int, width: int, words: list[int], decimal: Mark, first: int
    ) -> pd.DataFrame:
        for _ in range(5):
            check_cells(int(lines * 0.99), width)
            file = io.BytesIO(self.data)
            file.seek(start)
            try:
                return pd.read_csv(
                    file,
                    sep=r"\s+" if self.separator == "spaces" else CHARACTERS[self.separator],
                    header=None,
                    names=range(width),
                    dtype=dict.fromkeys(words, object),
                    decimal=decimal,
                    keep_default_na=False,
                    na_values={i: [""] if i in words else NOT_A_NUMBER for i in range(width)},
                    skipinitialspace=True,
                    skip_blank_lines=False,  # so that a message can name a row
                    low_memory=False,  # in pieces, pandas cuts some long rows short in silence
                )
            except pd.errors.ParserError as error:
                if unclosed := re.search(r"starting at row (\d+)", str(error)):
                    raise unclosed_quote(first + int(unclosed[1]) + 1) from None
                if not (longer := re.search(r"saw (\d+)", str(error))):
                    break
                width = int(longer[1]) + 2
        raise uneven("The rows have very different lengths. Check the separator.")

    def check_quotes(self, frame: pd.DataFrame, lines: int, first: int) -> None:
        """A cell may hold a line break, but not a whole row."""
        for row, cells in enumerate(self.head[:first], 1):
            if any(self.holds_rows(text, len(self.head[-1])) for text in cells):
                raise unclosed_quote(row)
        if len(frame) < lines:
            for _, column in frame.select_dtypes(exclude=["number", "bool"]).items():
                for row, text in column.dropna().items():
                    if self.holds_rows(str(text), frame.shape[1]):
                        raise unclosed_quote(row)

    def holds_rows(self, text: str, width: int) -> bool:
        if "\n" not in text or self.separator == "spaces":
            return False
        counts = [line.count(CHARACTERS[self.separator]) for line in text.split("\n")]
        return width > 2 and sum(counts) == (len(counts) - 1) * (width - 1)

    def check_long_rows(self, frame: pd.DataFrame, width: int, names: list[str]) -> None:
        """Cells past the usual `width` may only be trailing separators."""
        if frame.shape[1] == width:
            return
        while width > 1 and not cell(names, width - 1) and frame[width - 1].isna().mean() > 0.8:
            width -= 1  # Every row has a trailing separator, which a longer row fills.
        extra = frame.iloc[:, width:].notna().any(axis=1)
        if extra.any():
            raise uneven(
                f"Row {extra.idxmax():,} has more than the table's {width} cells, so its values "
                "would land in the wrong columns. If a value holds the separator, as “1,5” or "
                "“Smith, J” can, put it in quotation marks."
            )

    def check_short_rows(self, frame: pd.DataFrame, width: int, start: int) -> None:
        """pandas pads a short row, which is right only if the cells it lacks are the last ones."""
        suspects = frame[width - 1].isna()
        if not suspects.any():
            return
        character = CHARACTERS[self.separator].encode()
        if self.separator != "spaces" and self.data.count(character, start) == len(frame) * (
            width - 1
        ):
            return
        lines = self.data[start:].split(b"\n")
        if len(lines) - len(frame) > 1:  # quoted line breaks: rows and lines don't correspond
            rows = enumerate(split(map(bytes.decode, lines), self.separator))
        else:
            at = suspects.to_numpy().nonzero()[0].tolist()
            rows = zip(at, split((lines[i].decode() for i in at), self.separator), strict=False)
        short = [
            frame.index[0] + index
            for index, row in rows
            if 1 < len(row) < width and any(row) and (index < len(frame) - 1 or PLAIN.match(row[0]))
        ]
        if short and self.separator == "spaces":
            raise uneven(
                f"Row {short[0]:,} has fewer than the table's {width} cells, and spaces don't "
                "show which is missing. Write ? or NA in its place."
            )
        if short:
            more = f" and {len(short) - 1:,} more" if len(short) > 1 else ""
            self.notes.append(
                f"Too few cells in row {short[0]:,}{more}: the last ones count as missing."
            )


def word_columns(head: Head, decimal: Mark) -> list[int]:
    """The columns that pandas should leave as text, since only we know their spellings."""
    words = []
    for column in range(head.width):
        texts = {cell(row, column) for row in head.sample} - NOT_A_NUMBER
        if not texts or not all(PLAIN.fullmatch(text.replace(decimal, ".")) for text in texts):
            words.append(column)
    return words


def encoding_note(text: str, encoding: str) -> str:
    at = next(match.start() for match in re.finditer(r"[^\x00-\x7f]", text))
    example = next(NOT_ASCII.finditer(text, max(0, at - 20)))[0]
    return f"The text is read as {encoding}. If {quoted(example)} looks wrong, choose another encoding."
