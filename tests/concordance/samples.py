"""Small exports in Chunagon's layout, with each of its options."""

import csv
import io
import zipfile
from datetime import datetime

import polars as pl
import xlsxwriter

from neural_kwic.concordance.read import Layout, read_concordance
from neural_kwic.text.windows import BOUNDARY

HEADER = ["サンプル ID", "開始位置", "前文脈", "キー", "後文脈", "出版年"]
HITS = [
    ("茶 を 飲ん だ 。 この 菓子 は", "甘い", "。 もう 一 つ （ 二 つ ） 欲しい"),
    ("父 は 妹 に だけ", "甘かっ た", "と 思う 。 私 に は 厳しい"),
    ("", "甘い", "香り が 部屋 に 広がる"),
    ("それ は 見通し が", "甘い", ""),
]


def chunagon_rows(word="|", sentence="#", tags=None, marked=False, hits=HITS):
    def show(token):
        token = f"({token})" if marked and token in ("菓子", "妹", "香り", "見通し") else token
        return token + (tags or "")

    def after(token):
        return sentence if token == "。" else word

    rows = [HEADER]
    for number, (left, key, right) in enumerate(hits):
        ahead = right.split()
        rows.append(
            [
                f"PB{number}",
                f"00{number}",
                "".join(show(token) + after(token) for token in left.split()),
                key.replace(" ", word),
                "".join(after(a) + show(b) for a, b in zip(["", *ahead], ahead, strict=False)),
                "2001",
            ]
        )
    return rows


def unquoted(rows, encoding="utf-8"):
    return "".join("\t".join(row) + "\r\n" for row in rows).encode(encoding)


def quoted(rows, delimiter=",", quoting=csv.QUOTE_MINIMAL):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(rows)
    return file.getvalue().encode()


def workbook(*sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        book.set_properties({"created": datetime(2001, 1, 1)})
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def open_document(rows, row_attributes="", cell_attributes=""):
    cell = f'<table:table-cell office:value-type="string" {cell_attributes}><text:p>{{}}</text:p></table:table-cell>'
    table = "".join(
        f"<table:table-row {row_attributes}>{''.join(map(cell.format, row))}</table:table-row>"
        for row in rows
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="a">{table}</table:table>',
        }
    )


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def read(data, **layout):
    data = data.encode() if isinstance(data, str) else data
    return read_concordance(data, Layout(**layout))


def shown(data, **layout):
    """The lines, with `/` for each word boundary."""
    lines = read(data, **layout).concordance.lines
    return lines.select(pl.all().str.replace_all(BOUNDARY, "/")).rows()
