"""Files whose format hides, repeats or rearranges rows give the right cases, or are refused with the cause."""

import io
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pytest

from tests import oracle
from tests.intake.formats.test_formats import cells, zipped
from vcexplore import InputError, certify
from vcexplore.intake.formats.kinds import read_table

FAULTS = oracle.DATA / "faults"
FRAME = pd.DataFrame({"label": ["cat", "dog", "dog", "cat"], "prediction": ["cat", "cat", "dog", "cat"]})
COLUMNS = FRAME.to_dict("list")


def saved(write, *arguments, **options):
    write(*arguments, stream := io.BytesIO(), **options)
    return stream.getvalue()


def book_of(rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    return saved(book.save)


def edited(workbook, *replacements):
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for old, new in replacements:
        assert any(old in part for part in parts.values())
        parts = {name: part.replace(old, new) for name, part in parts.items()}
    return zipped(parts)


@pytest.mark.parametrize(
    ("name", "errors", "size"), [("columns.json", 5, 40), ("table.feather", 5, 40), ("wrapped.json", 40, 200)]
)
def test_known_counts(name, errors, size):
    result = certify(FAULTS / name)
    assert (result.errors, result.holdout_size, result.guaranteed) == (errors, size, True)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("quotes.tsv", "line 12: a quotation mark opens a cell that runs on to line 52"),
        ("ref.xlsx", "line 42.*missing"),
        ("formulas.xlsx", "line 2, cell D2: .*never computed"),
        ("filtered.xlsx", "hidden this row"),
        ("expanding.parquet", "once unpacked, holds more than 1 GB"),
    ],
)
def test_known_refusals(name, words):
    with pytest.raises(InputError, match=words):
        certify(FAULTS / name)


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize("position", [0, 1, 2])
@pytest.mark.parametrize("last", [11, 700])
def test_a_stray_quotation_mark_swallows_no_row(separator, position, last, file_with):
    texts = ["text", *(f"review {number}" for number in range(1, 800))]
    texts[10], texts[last] = '"it begins', 'it ends"'
    rows = [["label", "prediction"], *([str(number % 2), "1"] for number in range(1, 800))]
    lines = [separator.join([*row[:position], text, *row[position:]]) for row, text in zip(rows, texts, strict=True)]
    with pytest.raises(InputError, match=f"line 11: a quotation mark opens a cell that runs on to line {last + 1}"):
        read_table(file_with("\n".join(lines)))


@pytest.mark.parametrize("columns", [["text", "label"], ["label", "text"], ["id", "text", "label"]])
def test_prose_of_several_lines_is_one_cell(columns, file_with):
    texts = ["Well, no\nSorry, no\nthe end", "On May 3, 2020\nit cost 1,000\nor so", "a, b, c\nd, e, f\ng"] * 10
    frame = pd.DataFrame({"id": range(30), "text": texts, "label": ["yes", "no"] * 15})[columns]
    assert cells(read_table(file_with(frame.to_csv(index=False))))["text"] == texts


@pytest.mark.parametrize("value", ["#VALUE!", "#DIV/0!", "#NAME?", "#N/A", "#SPILL!", "#WERT!", "Err:502"])
@pytest.mark.parametrize("classes", [("cat", "dog"), ("0", "1")])
@pytest.mark.parametrize("ignore_label", [None, "none"])
def test_an_error_value_is_never_a_class(value, classes, ignore_label, file_with):
    rows = "".join(f"{name},{name}\n" for name in classes) * 10
    with pytest.raises(InputError, match=r"line 22.*missing"):
        certify(file_with(f"label,prediction\n{rows}{value},{value}\n"), ignore_label=ignore_label)


def test_formulas_count_only_once_they_are_computed(file_with):
    written = book_of([["label", "loss"], [1, "=A2/4"], [2, 0.5]])
    no_request = (b' fullCalcOnLoad="1"', b"")
    for uncomputed in (written, edited(written, no_request)):
        with pytest.raises(InputError, match=r"line 2, cell B2: .*never computed"):
            read_table(file_with(uncomputed))
    computed = edited(written, no_request, (b"</f><v />", b"</f><v>0.25</v>"))
    assert cells(read_table(file_with(computed)))["loss"] == ["0.25", "0.5"]


def test_a_merged_index_repeats():
    path = FAULTS / "merged.xlsx"
    patients = pd.read_excel(path).iloc[:, 0].ffill()
    assert cells(read_table(path))[patients.name] == patients.tolist()
    assert not certify(path).guaranteed
    assert certify(path, group=patients.name).guaranteed


def test_merging_makes_no_row_of_a_title_and_no_second_case(file_with):
    def merge(sheet):
        for cell_range in ("A1:B1", "A3:A4", "B3:B4", "A6:B6"):
            sheet.merge_cells(cell_range)

    rows = [["Results"], ["label", "prediction"], ["cat", "dog"], [], ["dog", "dog"]]
    table = read_table(file_with(book_of(rows, merge)))
    assert cells(table) == {"label": ["cat", "dog"], "prediction": ["dog", "dog"]}


def test_only_a_hidden_row_with_values_is_refused(file_with):
    def hide(line):
        return lambda sheet: setattr(sheet.row_dimensions[line], "hidden", True)

    rows = [["label", "prediction"], [0, 0], [], [1, 0]]
    assert read_table(file_with(book_of(rows, hide(3)))).rows == 2
    with pytest.raises(InputError, match=r"line 4: .*hidden this row"):
        read_table(file_with(book_of(rows, hide(4))))


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", ["Москва", "Пермь", "Казань"]),
        ("cp1253", ["Αθήνα", "Θεσσαλονίκη", "Πάτρα"]),
        ("cp949", ["서울", "부산", "대구광역시"]),
        ("cp1252", ["Genève", "Zürich", "São Paulo"]),
    ],
)
def test_the_encodings_of_windows(encoding, words, file_with):
    content = "city,label\n" + "".join(f"{word},1\n" for word in words * 10)
    assert cells(read_table(file_with(content.encode(encoding))))["city"] == words * 10


def test_cyrillic_examples():
    path = FAULTS / "cp1251.csv"
    assert cells(read_table(path))["city"] == pd.read_csv(path, encoding="cp1251").city.tolist()


LONG = pa.array(["x" * 10_000] * 200)
EXPANDING = {
    "dictionary": lambda: saved(pa.parquet.write_table, pa.table({"a": LONG})),
    "struct": lambda: saved(pa.parquet.write_table, pa.table({"a": pa.StructArray.from_arrays([LONG], ["b"])})),
    "list": lambda: saved(pa.parquet.write_table, pa.table({"a": [LONG.to_pylist(), []]})),
    "list of numbers": lambda: saved(pa.parquet.write_table, pa.table({"a": [[0] * 200_000, []]})),
    "fixed length": lambda: saved(pa.parquet.write_table, pa.table({"a": LONG.cast(pa.binary(10_000))})),
    "changes": lambda: saved(
        pa.parquet.write_table, pa.table({"a": LONG}), use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"
    ),
    "lz4": lambda: saved(pa.feather.write_feather, pa.table({"a": LONG}), compression="lz4"),
    "zstd": lambda: saved(pa.feather.write_feather, pa.table({"a": LONG}), compression="zstd"),
    "feather dictionary": lambda: saved(pa.feather.write_feather, pa.table({"a": LONG.dictionary_encode()})),
    "merged text": lambda: book_of([["x" * 10_000, 1], *[[None, 1]] * 200], lambda sheet: sheet.merge_cells("A1:A201")),
}


@pytest.mark.parametrize("kind", EXPANDING)
def test_a_small_file_that_expands_is_refused_before_it_does(kind, file_with, monkeypatch):
    path = file_with(EXPANDING[kind]())
    monkeypatch.setattr("vcexplore.intake.limits.MAX_FILE_BYTES", 10**6)
    monkeypatch.setattr(pa.parquet.ParquetFile, "read", None)
    if kind in ("lz4", "zstd"):
        monkeypatch.setattr(pa.ipc, "open_file", None)
    assert path.stat().st_size < 10**5
    with pytest.raises(InputError, match="once unpacked, holds more than"):
        read_table(path)


@pytest.mark.parametrize("write", [pa.parquet.write_table, pa.feather.write_feather])
@pytest.mark.parametrize(
    "index",
    [
        pd.Index([7, 3, 7, 1]),
        pd.Index(list("pqpr"), name="patient"),
        pd.MultiIndex.from_arrays([list("ppqq"), [0, 1, 0, 1]], names=["patient", None]),
    ],
)
def test_a_stored_index_arrives_as_in_a_csv_file(write, index, file_with):
    frame = FRAME.set_axis(index)
    table, wanted = read_table(file_with(saved(write, pa.table(frame)))), read_table(file_with(frame.to_csv(), "b.csv"))
    assert (table.header, cells(table)) == (wanted.header, cells(wanted))


@pytest.mark.parametrize("write", [pa.parquet.write_table, pa.feather.write_feather])
def test_nested_fields_are_named_as_in_json(write, file_with):
    records = [{"doc": {"label": "a", "score": {"top": number}}, "p": [0.25, 0.75], "one": ["b"]} for number in (1, 2)]
    table = read_table(file_with(saved(write, pa.Table.from_pylist(records))))
    assert table.names == ["doc.label", "doc.score.top", "p.0", "p.1", "one"]
    assert cells(table) == cells(read_table(file_with(json.dumps(records), "b.json")))


@pytest.mark.parametrize("indent", [0, 2])
@pytest.mark.parametrize("orient", ["columns", "index", "records", "split", "table", "values"])
@pytest.mark.parametrize("index", [range(4), [9, 4, 7, 1], list("wxyz")])
def test_every_layout_of_pandas(orient, indent, index, file_with):
    table = read_table(file_with(FRAME.set_axis(index).to_json(orient=orient, indent=indent)))
    assert list(cells(table).values())[-2:] == list(COLUMNS.values())
    assert table.header is None if orient == "values" else table.header[-2:] == list(COLUMNS)
    if orient not in ("records", "values") and index != range(4):
        assert next(iter(cells(table).values())) == list(map(str, index))


LINES = FRAME.to_json(orient="records", lines=True)
RECORDS = FRAME.to_dict("records")


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (json.dumps(COLUMNS | {"model": "m"}), None),
        (json.dumps({"model": "m", "results": COLUMNS}), "read from 'results'"),
        (json.dumps({"tags": ["a"], "config": {"seed": 1}, "run": {"cases": RECORDS}}), "read from 'run.cases'"),
        ("".join(json.dumps(record, indent=2) + "\n" for record in RECORDS), None),
        (f'# run "3"\n{LINES}// the end\n', "lines 1, 6 were skipped as a comment"),
        (f"```json\n{json.dumps(RECORDS)}\n```\n", "lines 1, 3 were skipped"),
        (f"Results of run 3\r\n\r\n{LINES}", "line 1 was taken as a title"),
    ],
)
def test_other_layouts_of_json(content, note, file_with):
    table = read_table(file_with(content))
    assert cells(table) == COLUMNS
    assert note in table.notes[0] if note else not table.notes


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (json.dumps({"train": RECORDS, "test": RECORDS}), r"several lists of objects \(train, test\)"),
        ('{"label": [0, 1], "prediction": [0]}', "label has 2, prediction has 1"),
        ('{"a": {"p": 1, "q": 0}, "b": {"p": 1, "q": 1}}', "could name the columns or the rows"),
        ('{"7": {"label": 1}, "8": {"label": 1}, "7": {"label": 0}}', "the key 7 more than once"),
        ("[[0, 1], [1]]", "row 2: expected a list of 2"),
        (f'{LINES}# {{"label": "cat", "prediction": "dog"}}\n', "line 5: a row cannot be commented out"),
        (f'{LINES}{{"label": "cat"\n{LINES}', "line 5, column 16: this is not valid JSON"),
    ],
)
def test_json_that_is_no_single_table_is_refused(content, words, file_with):
    with pytest.raises(InputError, match=words):
        read_table(file_with(content))


def test_a_null_character_has_its_line(file_with):
    with pytest.raises(InputError, match="line 3: a null character"):
        read_table(file_with("label,prediction\ncat,cat\ndog\0,cat\n" + "cat,dog\n" * 20))


def test_na_among_codes_earns_no_guarantee_until_it_is_settled(file_with):
    path = file_with("label,prediction\n" + "CT,CT\nMR,CT\nNA,NA\nNA,NA\n" * 10)
    assert not certify(path).guaranteed
    for choice, size in (("NA", 20), ("none", 40)):
        result = certify(path, ignore_label=choice)
        assert (result.errors, result.holdout_size, result.guaranteed) == (10, size, True)


def test_a_quoted_question_mark_in_arff_is_a_value(file_with):
    head = "@relation r\n@attribute mark {'?', a}\n@attribute text string\n@data\n"
    table = read_table(file_with(head + "'?','?'\n?,?\na,a\n{0 '?', 1 ?}\n"))
    assert cells(table) == {"mark": ["?", "", "a", "?"], "text": ["?", "", "a", ""]}


def test_rows_of_arff_with_different_weights_are_refused(file_with):
    head = "@relation r\n@attribute x real\n@attribute label {a,b}\n@data\n"
    assert read_table(file_with(head + "1,a,{2}\n2,b,{2}\n")).rows == 2
    with pytest.raises(InputError, match="line 6: this row has the weight 5"):
        read_table(file_with(head + "1,a\n2,b,{5}\n"))


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(np.arange(90).reshape(30, 3) % 4),
        pd.DataFrame(np.arange(30) % 2),
        pd.DataFrame({"animal": ["cat", "dog"] * 15}),
    ],
)
def test_a_first_line_that_may_be_a_header_or_a_case_is_refused(frame, file_with):
    with pytest.raises(InputError, match=r"line 1: .* could be the header or a row of data"):
        read_table(file_with(frame.to_csv(index=False)))
