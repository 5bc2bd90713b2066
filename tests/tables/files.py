"""Small tables with known answers, and ways to write and read them."""

import csv
import io

import openpyxl

from backprop_lab.data.tables.preview import preview
from backprop_lab.data.tables.source import add_file
from backprop_lab.spec.table import TableSpec

HEADER = ["length", "mass", "colour", "fruit"]
FRUIT = [
    [
        4.25 + i / 2,
        1000 + 37 * (i * 7 % 24),
        ["red", "green"][i % 2],
        ["fig", "plum", "pear"][i % 3],
    ]
    for i in range(24)
]
# The lengths run from 4.25 to 15.75, and the masses are 1000 + 37 × (0 … 23) in another order.
MEANS = [10.0, 1425.5, None, None]


def text_of(rows, separator=",", **options):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, **({"lineterminator": "\n"} | options)).writerows(rows)
    return file.getvalue()


def workbook_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def spec_of(content, **keys):
    content = content.encode() if isinstance(content, str) else content
    return TableSpec.read({"hash": add_file(content), **keys})


def read(content, target=None, **reading):
    return preview(spec_of(content, reading=reading), target)


def each(report, key):
    return [column[key] for column in report["columns"]]


def notes(report):
    return " ".join(report["notes"])
