"""Files as people save them must give what the clean file gives."""

import csv
import io
from decimal import Decimal
from fractions import Fraction

import pytest

import vcexplore
from tests import oracle
from vcexplore.params.numbers import parse_number

ROWS = [(13, "0.875"), (13, "0.75"), (150, "0.25"), (150, "-0.02"), (1200, "0.125"), (1200, "0.1")]
MEANS = [(13, 0.8125), (150, 0.115), (1200, 0.1125)]


def table(row="{l},{d}", head="l,deviation\n", end="\n"):
    def forms(at, size, value):
        percent = f"{Decimal(value) * 100:.1f}"
        return {
            "i": at,
            "l": size,
            "m": 2 * size,
            "d": value,
            "c": value.replace(".", ","),
            "p": percent,
            "g": f"{size:,}".replace(",", "."),
        }

    return head + "".join(row.format(**forms(at, *values)) + end for at, values in enumerate(ROWS))


FORMS = {
    "clean": table(),
    "semicolons and decimal commas": table("{l};{c}", "l;deviation\n"),
    "thousands points": table("{g};{c}", "l;deviation\n"),
    "quoted thousands commas": table('"{l:,}",{d}'),
    "quoted decimal commas": table('{l},"{c}"'),
    "tabs": table("{l}\t{d}", "l\tdeviation\n"),
    "tabs and decimal commas": table("{l}\t{c}", ""),
    "spaces": table("  {l}   {d}", "l deviation\n"),
    "spaces and decimal commas": table("{l} {c}", "l deviation\n"),
    "blanks after commas": table("{l}, {d}", "l, deviation\n"),
    "percent signs": table("{l},{p}%"),
    "spaced percent signs": table("{l} {p} %", "l deviation\n"),
    "percent in the header": table("{l},{p}", "l,deviation (%)\n"),
    "sizes as floats": table("{l:.1f},{d}"),
    "sizes with three decimals": table("{l:.3f},{d}"),
    "numpy": table("{l:.18e} {d}", "# l deviation\n"),
    "numpy, columns swapped": table("{d},{l}", "# made by a script\n# deviation l\n"),
    "numpy, pool sizes": table("{m},{d}", "# m,deviation\n"),
    "bom and crlf": table(head="\ufeffl,deviation\r\n", end="\r\n"),
    "bare carriage returns": table(head="l,deviation\r", end="\r"),
    "utf-16": table("{l}\t{d}", "l\tξ\n").encode("utf-16"),
    "utf-16 without a mark": table().encode("utf-16-le"),
    "windows-1252": table(head="Mesures de l'été – 2024\nl,deviation\n").encode("cp1252"),
    "titles": table(head="Run 7, by size and deviation\nExported,2024-05-01\n\n# note\nl,deviation\n"),
    "a title with the column names": table("{l} {d}", "mean deviation by size\nl deviation\n"),
    "a title and no header": table(head="My 12 runs\n"),
    "no header": table(head=""),
    "empty rows": table("{l},{d}\n,\n"),
    "case and order": table("{d},{l}", "Deviation,L\n"),
    "other names": table(head="n,xi\n"),
    "more other names": table(head="Size,DEV\n"),
    "pool sizes": table("{m},{d}", "pool_size,deviation\n"),
    "pandas index": table("{i},{l},{d}", ",l,deviation\n"),
    "pandas index and no header": table("{i},{l},{d}", ""),
    "R row names": table('"{i}" {l} {d}', '"l" "deviation"\n'),
    "trailing separators": table("{l},{d},,", "l,deviation,,\n"),
    "an extra column": table('{l},{d},"a; b, c"', "l,deviation,remark\n"),
    "excel's declaration": table("{l};{d}", "sep=;\nl;deviation\n"),
    "markdown": table("| {l} | {d} |", "```\n| l | deviation |\n|---|---|\n") + "```\n",
    "files joined": table("{l},{d}\nl,deviation"),
    "a real minus sign": table().replace("-", "−"),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_result(form, file_with):
    sizes = vcexplore.fit(file_with(FORMS[form])).sizes
    assert [(size.train_size, size.runs) for size in sizes] == [(size, 2) for size, _ in MEANS]
    assert [size.mean for size in sizes] == pytest.approx([mean for _, mean in MEANS])


@pytest.mark.parametrize(
    ("form", "words"),
    [("pool sizes", "halved"), ("titles", "lines 1, 2 were taken as a title"), ("a title and no header", "line 1")],
)
def test_notes_say_how_the_file_was_read(form, words, file_with):
    assert words in vcexplore.fit(file_with(FORMS[form])).notes[0]


def test_a_comment_among_the_rows_gets_a_note(file_with):
    assert "line 8 was skipped" in vcexplore.fit(file_with(table() + "# the end\n")).notes[0]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("l,deviation\n10,0.5\n20,abc\n", r"line 3, column 2 \(deviation\): 'abc' is not a number"),
        ("l,deviation\n10,0.5\n20,\n", "line 3, column 2.*missing"),
        ("l,deviation\n10,0.5\n20\n", "line 3, column 2.*missing"),
        ("l,deviation\n10,nan\n", "line 2, column 2.*missing"),
        ("l,deviation\n10,1e999\n", "line 2, column 2"),
        ("l,deviation\n10,0.5\n#N/A,0.5\n", "line 3, column 1"),
        ("l,deviation\n10,25\n", "line 2, column 2.*from -1 to 1"),
        ("l,deviation\n10.5,0.2\n", "line 2, column 1.*whole number"),
        ("l,deviation\n0,0.2\n", "line 2, column 1"),
        ("m,deviation\n11,0.2\n", "line 2, column 1.*even"),
        ("l,m,deviation\n10,30,0.2\n", "line 2, column 2.*twice"),
        ("l,deviation\n10,0,25\n20,0,2\n", "line 2, column 3.*semicolons"),
        ("10,0,25\n20,0,2\n", "line 1, column 3"),
        ("l;deviation\n1.200;1\n", "line 2, column 1.*decimals or thousands"),
        ("10,0.5\nl,deviation\n20,0.3\n", "line 1: rows stand above the header"),
        ("l,deviation\n10,0.5\n# 5,0.5\n", "line 3, column 1.*cannot be commented out"),
        ("1O,0.5\n20,0.3\n", "line 1, column 1"),
        ("l,dev,xi\n10,0.5,0.4\n", "could both be deviation"),
        ("a,b\n10,0.5\n", "no column is named l"),
        ("l,deviation,runs\n10,0.5,0\n", "line 2, column 3"),
        ('l,deviation\n10,"0.5\n20,0.3\n', "line 2: a quotation mark"),
        ("l,deviation,run,experiment,format\n10,0.5,0,x,1\n10,0.3", "line 3.*cut short"),
        ("l,deviation\n", "no rows"),
        ("", "no rows"),
        (b"PK\x03\x04rest", "spreadsheet"),
        (bytes(range(256)), "not text"),
    ],
)
def test_what_cannot_be_read_is_located(content, words, file_with):
    with pytest.raises(vcexplore.InputError, match=words):
        vcexplore.fit(file_with(content))


def test_a_file_over_the_limit_is_refused(file_with, monkeypatch):
    monkeypatch.setattr("vcexplore.intake.limits.MAX_FILE_BYTES", 10)
    with pytest.raises(vcexplore.InputError, match="1 GB"):
        vcexplore.fit(file_with(table()))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("1e6", 10**6), ("10,000", 10**4), ("1 000", 1000), ("1_000", 1000), ("50k", 50_000), ("1.5M", 1_500_000)],
        *[("5%", Fraction(1, 20)), ("0,05", Fraction(1, 20)), (".5", 0.5), ("1,234.5", 1234.5), ("1.234,5", 1234.5)],
        *[
            ("1/3", Fraction(1, 3)),
            ("1/0", None),
            ("1,00,0", None),
            ("1.2.3", None),
            ("e5", None),
            ("inf", None),
            ("", None),
        ],
    ],
)
def test_typed_numbers(text, value):
    assert parse_number(text) == value


def batch(cli, path, flags=""):
    outcome = cli("epsilon --batch", path, flags)
    assert outcome.code == 0, outcome.err
    return list(csv.DictReader(io.StringIO(outcome.out)))


def test_a_batch_answers_every_reference_case_and_keeps_its_columns(cli):
    rows = batch(cli, oracle.DATA / "cases" / "epsilon.csv")
    assert [
        {name: row[name] for name in case} for row, case in zip(rows, oracle.cases("epsilon"), strict=True)
    ] == oracle.cases("epsilon")
    assert all(row["numerator"] == row["expected_numerator"] for row in rows)


def test_a_batch_takes_long_names_mu_and_flags_for_missing_columns(cli, file_with):
    rows = batch(cli, file_with("Train size;MU;epsilon\n500;10%;mine\n7;0,5;mine\n"), "--side upper")
    expected = [oracle.epsilon(1000, 500, 100, "0.05", "upper"), oracle.epsilon(14, 7, 7, "0.05", "upper")]
    assert [(int(row["numerator"]), row["source"]) for row in rows] == list(
        zip(expected, ("table", "computed"), strict=True)
    )
    assert rows[0]["epsilon_input"] == "mine"


def test_text_in_a_batch_stays_text(cli, file_with):
    rows = batch(cli, file_with('tag,m,l,p\n=1+1,20,10,3\n#2,20,10,3\n-5,20,10,3\n"a,""b""\nc",20,10,3\n'))
    assert [row["tag"] for row in rows] == ["'=1+1", "#2", "-5", 'a,"b"\nc']


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("m,l,p\n20,10,3\n20,10,21\n", "line 3, column 3 (p)"),
        ("m,l,p\n,10,3\n", "line 2, column 1 (m): the value is missing"),
        ("m,l,p,side\n20,10,3,left\n", "line 2, column 4 (side)"),
        ("m,l,p,mu\n20,10,3,0.5\n", "contradicts"),
        ("m,l\n20,10\n", "line 2: --pool-errors is needed"),
    ],
)
def test_a_bad_batch_row_is_located(content, words, cli, file_with):
    outcome = cli("epsilon --batch", file_with(content))
    assert (outcome.code, outcome.out) == (2, "") and words in outcome.err


@pytest.mark.parametrize(
    "content",
    [
        "# pool_size gap\n100 0.25\n400 0.125\n",
        "size (2l),dev\n100,0.25\n400,0.125\n",
        "n [both halves],dev\n100,0.25\n400,0.125\n",
        "|m|dev|\n|--:|:-:|\n|100|0.25|\n|400|0.125|\n",
    ],
)
def test_a_size_that_counts_both_halves_is_halved(content, file_with):
    result = vcexplore.fit(file_with(content))
    assert [size.train_size for size in result.sizes] == [50, 200] and "halved" in result.notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("l,mean,dev\n50,0.25,0.08\n", "could both be deviation"),
        ("# l deviation\n50 0.25\n# m deviation\n400 0.125\n", "line 3: another header"),
    ],
)
def test_headers_that_could_mean_two_things_are_refused(content, message, file_with):
    with pytest.raises(vcexplore.InputError, match=message):
        vcexplore.fit(file_with(content))


def test_a_summary_may_call_its_count_n(file_with):
    assert vcexplore.fit(file_with("l,mean,std,n\n50,0.25,0.08,20\n")).sizes[0].runs == 20


def test_joined_files_of_runs(file_with):
    runs = (oracle.DATA / "formats" / "runs-1.csv").read_text()
    with pytest.raises(vcexplore.InputError, match=r"line 9, .*already at line 2"):
        vcexplore.fit(file_with(runs + runs))
    with pytest.raises(vcexplore.InputError, match=r"line 9, .*experiment of the first row"):
        vcexplore.fit(file_with(runs + runs.replace("5 Gaussian", "9 Gaussian")))
    two_seeds = vcexplore.fit(file_with(runs + runs.replace("seed 0", "seed 1")))
    assert two_seeds.sizes[0].runs == 6 and "2 different values" in two_seeds.notes[1]


@pytest.mark.parametrize(
    ("row", "read"),
    [
        ("100,0.25\n", vcexplore.fit),
        ("100 0.25\n", vcexplore.fit),
        ("1 1:0.5 2:0.25\n", lambda path: vcexplore.measure(model="least-squares", data=path)),
    ],
)
def test_a_file_that_would_exhaust_the_memory_is_refused(tmp_path, monkeypatch, row, read):
    path = tmp_path / "long.txt"
    path.write_text(row * 50_000)
    monkeypatch.setattr("vcexplore.machine.memory.available_bytes", lambda: 10**7)
    with pytest.raises(vcexplore.InputError, match=r"50,000 lines.* hold about 1\d,\d{3}\. "):
        read(path)
