"""Every format gives the same table."""

import bz2
import gzip
import io
import lzma
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from vcexplore.base.errors import InputError
from vcexplore.intake.files import open_file
from vcexplore.intake.formats import delimited
from vcexplore.intake.formats.kinds import read_table
from vcexplore.intake.table.table import Asked

CSV = b'size,colour,label\n1.234,"red, dark",0\n,blue,1\n0.1,blue,1\n'
WANTED = {"size": ["1.234", "", "0.1"], "colour": ["red, dark", "blue", "blue"], "label": ["0", "1", "1"]}
ARFF = """% about
@RELATION r
@attribute 'size' REAL
@attribute colour {blue, 'red, dark'}
@attribute label {0,1}
@data
"""


def cells(table):
    return {name: [table.cell(row, at) for row in range(table.rows)] for at, name in enumerate(table.names)}


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(**sheets):
    packed = io.BytesIO()
    with pd.ExcelWriter(packed, engine="openpyxl") as writer:
        for name, content in sheets.items():
            pd.read_csv(io.BytesIO(content)).to_excel(writer, sheet_name=name, index=False)
    return packed.getvalue()


FORMS = {
    "gzip": lambda: gzip.compress(CSV),
    "bz2": lambda: bz2.compress(CSV),
    "xz": lambda: lzma.compress(CSV),
    "zip": lambda: zipped({"set/a.csv": CSV, "set/README": "about", "__MACOSX/set/._a.csv": "\0"}),
    "xlsx": lambda: workbook(first=CSV),
    "parquet": lambda: pd.read_csv(io.BytesIO(CSV)).to_parquet(),
    "arff": lambda: f"{ARFF}1.234,'red, dark',0\n% between\n?,blue,1\n0.1, blue, 1\n".encode(),
    "sparse arff": lambda: gzip.compress(f"{ARFF}{{0 1.234, 1 'red, dark'}}\n{{0 ?, 2 1}}\n{{0 0.1, 2 1}}\n".encode()),
    "utf-16": lambda: CSV.decode().replace("\n", "\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_format_is_told_by_its_content(form, file_with):
    assert cells(read_table(file_with(FORMS[form](), "no-extension"))) == WANTED


@pytest.mark.parametrize("form", ["gzip", "bz2", "xz", "zip", "xlsx", "parquet"])
def test_a_file_that_is_cut_short_says_so(form, file_with):
    with pytest.raises(InputError, match="damaged or cut short"):
        read_table(file_with(FORMS[form]()[:-12]))


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, lambda content: zipped({"a": content})])
def test_the_limit_counts_unpacked_bytes(pack, file_with, monkeypatch):
    monkeypatch.setattr("vcexplore.intake.limits.MAX_FILE_BYTES", 5000)
    path = file_with(pack(CSV + b"1,blue,1\n" * 1000))
    assert path.stat().st_size < 5000
    with pytest.raises(InputError, match="once unpacked, holds more than"):
        read_table(path)


def test_a_file_that_cannot_fit_is_refused_before_it_is_parsed(file_with, monkeypatch):
    monkeypatch.setattr("vcexplore.intake.limits.spare_bytes", lambda: 11e6)
    monkeypatch.setattr(pd, "read_csv", None)
    with pytest.raises(InputError, match="only 11 MB can be spared"):
        read_table(file_with(b"a,b,y\n" + b"1,2,0\n" * 200_000))


def test_sheets_and_members_are_chosen(file_with):
    book = file_with(workbook(About=b"about\nnothing\n", Rows=CSV), "book.xlsx")
    assert cells(read_table(book, sheet="rows")) == cells(read_table(book, sheet=2)) == WANTED
    with pytest.raises(InputError, match="the sheet 'About' was read, and not Rows"):
        read_table(book).find("label", "colour")
    with pytest.raises(InputError, match="one of About, Rows"):
        read_table(book, sheet=3)
    archive = file_with(zipped({"train.csv": CSV, "test.csv": CSV}), "both.zip")
    assert cells(read_table(archive, sheet="train.csv")) == WANTED
    with pytest.raises(InputError, match=r"it holds train\.csv, test\.csv"):
        read_table(archive)


def test_parquet_names_its_extra(file_with, monkeypatch):
    path = file_with(FORMS["parquet"]())
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(InputError, match=r"vcexplore\[parquet\]"):
        read_table(path)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("1,green,0\n", "line 7, column 2 .*as declared"),
        ("1,blue\n", "line 7, column 3"),
        ("x,blue,0\n", "line 7, column 1"),
    ],
)
def test_faults_in_arff_have_a_place(rows, words, file_with):
    with pytest.raises(InputError, match=words):
        read_table(file_with(ARFF + rows))


def test_a_wide_table_may_spell_its_gaps_anew_far_down(file_with):
    rows = [["1.5"] * 600 for _ in range(200)]
    rows[0][0], rows[199][1] = "NA", "?"
    table = read_table(file_with("\n".join(map(",".join, rows))))
    assert [np.flatnonzero(table.column(at).missing).tolist() for at in range(3)] == [[0], [199], []]


def test_a_very_long_cell_is_read(file_with):
    long = "word " * 40_000 + "end"
    assert read_table(file_with(f'text,label\n"{long}",0\nshort,1\n')).cell(0, 0) == long


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ('"","x"\n"1",2.5\n"2",3\n"3",1\n', ["1", "x"]),
        ('"","1940","1945"\n"food",22.2,44.5\n"home",10.5,15.5\n"care",3.5,5.7\n', ["1", "1940", "1945"]),
        ("a b\n1 2.5 0\n2 3.5 1\n3 1.5 0\n", ["1", "a", "b"]),
    ],
)
def test_headers_as_r_writes_them(content, names, file_with):
    table = read_table(file_with(content))
    assert (table.names, table.rows) == (names, 3)


@pytest.mark.parametrize("by_path", [False, True])
def test_long_numbers_keep_their_last_bit_and_their_line(by_path, file_with, monkeypatch):
    monkeypatch.setattr(delimited, "_THREAD_BYTES", 0 if by_path else 10**18)
    numbers = np.random.default_rng(0).normal(size=6000) * 10.0 ** np.arange(-30, 30).repeat(100)
    table = read_table(
        file_with("\ufeffx,y\r\n" + "".join(f"{number!r},0\r\n" for number in numbers.tolist()) + "\r\n1,?\r\n")
    )
    assert table.column(0).values[:-1].tolist() == numbers.tolist()
    with pytest.raises(InputError, match=r"line 6003, column 2 \(y\): the value is missing"):
        table.numbers(1)


_ODD_CELLS = [
    "1",
    "2.5",
    "",
    "NA",
    "?",
    "red",
    "True",
    '"a,b"',
    '"x\ny"',
    '5" nail',
    '"open',
    " 3 ",
    "1e3",
    "#4",
    "1,000",
    "a",
    "01",
    "123456789",
    "é",
]
_ODD_ROWS = st.lists(st.lists(st.sampled_from(_ODD_CELLS), min_size=1, max_size=4).map(",".join), max_size=3)


@pytest.mark.parametrize("by_path", [False, True])
@settings(max_examples=100)
@given(odd_rows=_ODD_ROWS)
@example(odd_rows=[" , , "])
@example(odd_rows=["1,red", "1,red,0,1"])
@example(odd_rows=["", "1,red,0,1,1"])
@example(odd_rows=["1, red,0", " 2, , 1"])
@example(odd_rows=["1.50,red,01", "", "2,red,", "NA,red,NA"])
@example(odd_rows=["1,red,123456789", "1,red,123456780"])
def test_pandas_and_the_careful_reader_agree_on_what_follows_a_regular_start(by_path, tmp_path, odd_rows):
    # Within one line, pandas reads on after a closing quotation mark, which the careful reader refuses.
    assume(not any('"' in row.partition('"open')[2] for row in odd_rows))
    content = "a,b,label\n" + "1.5,red,0\n2,blue,1\n" * 20 + "".join(f"{row}\n" for row in odd_rows) + "3,red,0\n"

    def outcome(read):
        try:
            table = read()
            spelled = [table.spelled(at) for at in range(table.width)]
            texts = [[column.words[code] if code >= 0 else "" for code in column.values] for column in spelled]
            return cells(table), texts, [table.where(row) for row in range(table.rows)], table.notes
        except InputError as error:
            return str(error)

    (tmp_path / "t").write_bytes(content.encode())
    file, asked = open_file(tmp_path / "t"), Asked(names={"label"})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_THREAD_BYTES", 0 if by_path else 10**18)
        patch.setattr(delimited, "_HEAD_BYTES", 300)
        quick = outcome(lambda: delimited.read_delimited(file, asked))
    assert quick == outcome(lambda: delimited.split_table(file, asked))
