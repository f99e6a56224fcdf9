import json
import os
import shutil
from decimal import Decimal
from types import SimpleNamespace

import h5py
import numpy as np
import pytest
import xarray
from hypothesis import given
from hypothesis import strategies as st

import vcexplore
from tests import oracle
from vcexplore.core.bounds import tabled_bounds
from vcexplore.shared.inputs.table import default_table_path
from vcexplore.store.tables.grid import default_grid
from vcexplore.store.tables.table import open_table

SAMPLE = oracle.DATA / "formats" / "table-1.h5"
GRID = oracle.DATA / "formats" / "grid-1.toml"


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "mine.h5"
    vcexplore.tables.build(grid=GRID, out=path, jobs=1)
    return path


def test_the_default_table_is_current_small_and_right():
    table = open_table(default_table_path())
    assert table.grid == default_grid()
    assert table.revisions == {bound.id: bound.revision for bound in tabled_bounds().values()}
    assert table.path.stat().st_size <= 5_000_000
    assert vcexplore.tables.verify(sample=6000).cells_recomputed >= 6000


@given(
    st.sampled_from([100, 200, 500, 1000]),
    st.integers(1, 9),
    st.integers(0, 100),
    st.sampled_from(["0.2", "0.05", "1e-9"]),
    st.sampled_from(oracle.SIDES),
)
def test_the_default_table_equals_the_oracle(pool, tenths, hundredths, eta, side):
    train, errors = pool * tenths // 10, pool * hundredths // 100
    result = vcexplore.epsilon(pool_size=pool, train_size=train, mu=hundredths / 100, eta=eta, side=side)
    assert (result.source, result.numerator) == ("table", oracle.epsilon(pool, train, errors, eta, side))


@pytest.mark.parametrize(
    "change", [{"pool_errors": 101}, {"train_size": 501}, {"eta": "0.0500000000000000001"}, {"pool_size": 1001}]
)
def test_a_question_beside_the_grid_is_computed(change):
    question = {"pool_size": 1000, "train_size": 500, "pool_errors": 100, "eta": "0.05"} | change
    result = vcexplore.epsilon(**question)
    assert (result.source, result.numerator) == ("computed", oracle.epsilon(*question.values(), "two"))


def test_arrays_mix_stored_and_computed_cells():
    mixed = vcexplore.epsilon(train_size=[[100], [101]], pool_size=200, pool_errors=[20, 21, 22], eta=0.1)
    assert mixed.numerator.tolist() == [
        [oracle.epsilon(200, size, p, "0.1", "two") for p in (20, 21, 22)] for size in (100, 101)
    ]
    assert mixed.source == "computed"
    assert vcexplore.epsilon(train_size=100, mu=[0.1, 0.2]).source == "table"


def test_compare_reads_only_its_own_cell(table):
    question = {"train_size": 1000, "train_errors": 50, "vc_dim": 10}
    stored, computed = vcexplore.compare(**question), vcexplore.compare(**question, tables=table)
    assert (stored.source, computed.source) == ("table", "computed")
    assert [x.limit or -1 for x in stored.bounds] == pytest.approx([x.limit or -1 for x in computed.bounds], rel=1e-10)
    changes = {
        "train_errors": 51,
        "vc_dim": 0,
        "growth_bound": "power",
        "ghost_size": 9,
        "test_size": 999,
        "delta": 0.06,
    }
    assert {vcexplore.compare(**question | {name: value}).source for name, value in changes.items()} == {"computed"}


def test_a_released_table_answers_for_a_bound_that_it_lacks():
    assert "hypergeometric-sharp" not in open_table(SAMPLE).revisions
    result = vcexplore.compare(train_size=50, train_errors=5, vc_dim=3, tables=SAMPLE, bounds="hypergeometric-sharp")
    computed = vcexplore.compare(train_size=50, train_errors=5, vc_dim=3, bounds="hypergeometric", ghost_size=99)
    assert (result.source, result.bounds[0].limit) == ("table", computed.bounds[0].limit)
    assert (
        vcexplore.compare(train_size=1000, test_size=10**4, train_errors=50, vc_dim=10, tables=SAMPLE)
        .tightest("test_error")
        .limit
        == 0.1686
    )


def test_the_commands_are_in_one_public_module():
    from vcexplore.tables import build, info

    assert build == vcexplore.tables.build
    assert vcexplore.tables.info(SAMPLE) == info(SAMPLE)


def test_a_revised_bound_is_computed_not_read(table):
    with h5py.File(table, "r+") as file:
        revisions = json.loads(file.attrs["bound_revisions"]) | {"burges": 0}
        file.attrs["bound_revisions"] = np.bytes_(json.dumps(revisions))
        file["limit"][..., list(revisions).index("burges")] = 0.0
    result = vcexplore.compare(train_size=50, train_errors=5, vc_dim=3, tables=table)
    assert result.source == "computed" and result["burges"].limit > 0.1
    assert "burges" in vcexplore.tables.info(table).notes[0]


def test_a_users_table_is_used(table, monkeypatch):
    question = {"pool_size": 37, "train_size": 19, "pool_errors": 9, "eta": "1e-500", "side": "upper"}
    expected = oracle.epsilon(*question.values())
    assert vcexplore.epsilon(**question).source == "computed"
    monkeypatch.setenv("VCEXPLORE_TABLES", str(table))
    result = vcexplore.epsilon(**question)
    assert (result.source, result.numerator) == ("table", expected)


@pytest.mark.parametrize(("version", "cells"), [(1, 60 + 4 * 22), (2, 60 + 4 * 24)])
def test_the_stored_sample_of_each_format_opens_whole(version, cells):
    sample = SAMPLE.with_name(f"table-{version}.h5")
    assert vcexplore.tables.info(sample).format_version == version
    assert vcexplore.tables.verify(sample, sample=10**6).cells_read == cells
    for eta in ("0.03", "1e-500"):
        result = vcexplore.epsilon(pool_size=37, train_size=19, mu=0.25, eta=eta, tables=sample)
        assert (result.source, result.numerator) == ("table", oracle.epsilon(37, 19, 9, eta, "two"))


#: The (pool size, training size) of each pair of a size and a share in grid-2.toml: 10/0.3, 10/0.8 = 12.5, …
SPLITS_OF_GRID_2 = [(33, 10), (13, 10), (83, 25), (31, 25)]


@pytest.mark.parametrize("stored", [True, False])
def test_a_grid_by_training_size_answers_its_own_questions(stored, tmp_path):
    path = SAMPLE.with_name("table-3.h5") if stored else tmp_path / "new.h5"
    if not stored:
        vcexplore.tables.build(grid=GRID.with_name("grid-2.toml"), out=path, jobs=1)
    assert vcexplore.tables.info(path).format_version == 3
    assert vcexplore.tables.verify(path, sample=10**6).cells_read == 2 * 2 * 3 * 2 + len(open_table(path).revisions)
    for pool, train in SPLITS_OF_GRID_2:
        errors = (pool + 2) // 4
        result = vcexplore.epsilon(pool_size=pool, train_size=train, pool_errors=errors, tables=path)
        assert (result.source, result.numerator) == ("table", oracle.epsilon(pool, train, errors, "0.05", "two"))
    assert vcexplore.epsilon(pool_size=34, train_size=10, pool_errors=8, tables=path).source == "computed"
    assert vcexplore.compare(train_size=50, train_errors=5, vc_dim=3, bounds="burges", tables=path).source == "table"

    pools, trains = zip(*SPLITS_OF_GRID_2, strict=True)
    for errors, source in (([8, 3, 21, 8], "table"), ([8, 4, 21, 7], "computed")):
        many = vcexplore.epsilon(pool_size=pools, train_size=trains, pool_errors=errors, tables=path)
        wanted = [oracle.epsilon(*each, "0.05", "two") for each in zip(pools, trains, errors, strict=True)]
        assert (many.source, many.numerator.tolist()) == (source, wanted)


def test_a_grid_by_training_size_is_labelled_by_it(file_with, tmp_path, cli):
    path = SAMPLE.with_name("table-3.h5")
    surface = vcexplore.surface(tables=path, train_share=0.3)
    assert (surface.y, surface.y_values) == ("train_size", (10, 25))
    assert surface.values[1][1] == oracle.epsilon(83, 25, 21, "0.05", "two") / (25 * 58)
    assert vcexplore.surface(tables=path, show="burges").x_values == (50,)
    assert "l \\ μ" in cli("surface --tables", path).out and "$l$ &" in cli("surface --latex --tables", path).out
    assert cli("surface --y eta --pool-size 33 --tables", path).code == 2

    # The axis has a longer name in the file only beside other training sizes for the bounds.
    grid = file_with("format = 1\n[epsilon]\ntrain_size = 25\ntrain_share = 0.3\nmu = 0.25", "grid.toml")
    vcexplore.tables.build(grid=grid, out=tmp_path / "alone.h5", jobs=1)
    for file, axis in ((path, "epsilon_train_size"), (tmp_path / "alone.h5", "train_size")):
        with xarray.open_dataset(file, engine="h5netcdf") as data:
            cell = data.numerator.sel({axis: 25}).sel(train_share=0.3, mu=0.25, eta=0.05, side="two")
            assert cell.item() == oracle.epsilon(83, 25, 21, "0.05", "two")


def test_xarray_selects_by_number_beside_levels_that_no_float_holds(file_with, tmp_path):
    grid = "[epsilon]\npool_size = 40\ntrain_share = 0.5\nmu = 0.25\neta = [0.05, 1e-500, 1e-600]\n"
    grid += "[surfaces]\ntrain_size = 50\nvc_dim = 3\ntrain_error_rate = 0\ndelta = [0.05, 1e-500]\n"
    vcexplore.tables.build(grid=file_with(grid, "grid.toml"), out=tmp_path / "t.h5", jobs=1)
    with xarray.open_dataset(tmp_path / "t.h5", engine="h5netcdf") as data:
        usual = data.sel(eta=0.05, delta=0.05, side="two")
        tiny = data.swap_dims(eta="eta_exact").sel(eta_exact="1E-500", side="two")
        assert usual.numerator.item() == oracle.epsilon(40, 20, 10, "0.05", "two")
        assert tiny.numerator.item() == oracle.epsilon(40, 20, 10, "1e-500", "two")


def test_xarray_opens_it_with_named_axes():
    with xarray.open_dataset(default_table_path(), engine="h5netcdf") as data:
        cell = data.sel(pool_size=1000, train_share=0.5, mu=0.1, eta=0.05, side="two")
        assert (cell.epsilon.item(), cell.numerator.item()) == (0.036, 9000)
        limit = data.limit.sel(train_size=1000, vc_dim=10, train_error_rate=0.05, delta=0.05, bound="hti-quantile")
        assert limit.item() == pytest.approx(0.17447215, abs=1e-7)


def test_the_bytes_do_not_depend_on_the_workers(table, tmp_path):
    vcexplore.tables.build(grid=GRID, out=tmp_path / "again.h5", jobs=2)
    assert (tmp_path / "again.h5").read_bytes() == table.read_bytes()


def test_an_interrupted_build_leaves_the_old_file_whole(table):
    before = table.read_bytes()

    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        vcexplore.tables.build(out=table, jobs=1, progress=interrupt)
    assert table.read_bytes() == before
    assert list(table.parent.iterdir()) == [table]


def test_a_build_under_an_open_reader(table, file_with):
    grid = file_with("[epsilon]\npool_size = [44]\ntrain_share = 0.5\nmu = [0.5]\n", "new.toml")
    with h5py.File(table) as reader:
        assert vcexplore.tables.info(table).axes["pool_size"] == (20, 37)
        vcexplore.tables.build(grid=grid, out=table, jobs=1)
        assert reader["pool_size"][:].tolist() == [20, 37]
    assert vcexplore.epsilon(train_size=22, mu=0.5, tables=table).source == "table"


@pytest.mark.slow
def test_no_flipped_bit_gives_a_wrong_answer(table, tmp_path):
    def everything(path):
        opened = open_table(path)
        return [opened.read(name).tobytes() for name in (*opened.variables, *opened.axes)], opened.grid

    content, right, caught = table.read_bytes(), everything(table), 0
    for number, place in enumerate(np.random.default_rng(0).integers(len(content), size=150).tolist()):
        damaged = tmp_path / f"{number}.h5"
        damaged.write_bytes(content[:place] + bytes([content[place] ^ 16]) + content[place + 1 :])
        try:
            assert everything(damaged) == right
        except vcexplore.TableError as error:
            assert "tables build" in str(error)
            caught += 1
    assert caught > 30


@pytest.fixture(scope="module")
def long_table(tmp_path_factory):
    """The bytes of a table whose grid is over 64 KB, which HDF5 keeps where it has no checksum."""
    folder = tmp_path_factory.mktemp("long")
    (folder / "grid.toml").write_text(
        "[epsilon]\npool_size = 1000\ntrain_share = 0.5\nmu = {start = 0, stop = 1, step = 0.0001}\n"
        "eta = [0.05, 1e-30]\nside = 'two'\n"
        "[surfaces]\ntrain_size = 100\nvc_dim = 3\ntrain_error_rate = 0.1\ndelta = 0.07\n"
    )
    vcexplore.tables.build(grid=folder / "grid.toml", out=folder / "long.h5", jobs=1)
    assert vcexplore.epsilon(train_size=500, mu=0.1, tables=folder / "long.h5").source == "table"
    return (folder / "long.h5").read_bytes()


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (b"0.05]", b"0.01]"),
        (b"1E-30", b"1E-20"),
        (b"[1000]", b"[1200]"),
        (b"[0.5]", b"[0.4]"),
        (b" 0.1001,", b" 0.1000,"),
        (b" 1.0000]", b" 0.0000]"),
        (b'["two"]', b'"upper"'),
        (b"[3]", b"[2]"),
        (b"[0.07]", b"[0.03]"),
        (b"delta =", b"#elta ="),
        (b'"burges": ', b'"burges":1'),
    ],
)
def test_a_change_to_a_long_grid_is_refused_as_damage(right, wrong, long_table, file_with):
    assert right in long_table
    damaged = file_with(wrong.join(long_table.rsplit(right, 1)), "damaged.h5")
    with pytest.raises(vcexplore.TableError, match="is damaged"):
        vcexplore.epsilon(train_size=500, mu=0.1, eta=0.01, tables=damaged)


def test_an_axis_that_differs_from_the_grid_is_refused_as_damage(table):
    with h5py.File(table, "r+") as file:
        file["mu"][0] += 1
    with pytest.raises(vcexplore.TableError, match="is damaged"):
        vcexplore.tables.verify(table)


def test_a_table_opens_where_a_path_and_its_open_file_give_different_times(table, tmp_path, monkeypatch):
    def fstat(descriptor, real=os.fstat):
        status = real(descriptor)
        return SimpleNamespace(st_ino=status.st_ino, st_size=status.st_size, st_mtime_ns=1, st_ctime_ns=2)

    copy = shutil.copy(table, tmp_path / "copy.h5")
    monkeypatch.setattr("vcexplore.store.tables.table.os", SimpleNamespace(fstat=fstat))
    assert vcexplore.epsilon(pool_size=37, train_size=19, mu=0.25, eta=0.03, tables=copy).source == "table"


def test_a_table_replaced_between_two_reads_is_noticed(table):
    opened = open_table(table)
    vcexplore.tables.build(grid=GRID, out=table, jobs=1)
    with pytest.raises(vcexplore.TableError, match="was replaced"):
        opened.read("numerator")


@pytest.mark.parametrize("variable", ["numerator", "epsilon", "limit"])
def test_verify_finds_a_wrong_value_with_a_right_checksum(table, cli, variable):
    with h5py.File(table, "r+") as file:
        file[variable][(0,) * file[variable].ndim] += 1
    outcome = cli("tables verify", table)
    assert outcome.code == 1 and "is wrong" in outcome.err


def test_unusable_files_say_what_to_do(table, tmp_path, file_with, cli):
    newer = shutil.copy(table, tmp_path / "newer.h5")
    with h5py.File(newer, "r+") as file:
        file.attrs["format_version"] = 4
    h5py.File(tmp_path / "foreign.h5", "w").close()
    files = {
        newer: "upgrade vcexplore",
        tmp_path / "foreign.h5": "not a vcexplore table",
        file_with("a,b\n", "text.h5"): "not a vcexplore table",
        file_with(table.read_bytes()[:3000], "short.h5"): "damaged",
        tmp_path / "absent.h5": "check the path",
    }
    for path, words in files.items():
        for command in ("tables info", "tables verify", "epsilon -l 7 --mu 0.5 --tables"):
            outcome = cli(command, path)
            assert outcome.code == 2 and words in outcome.err and "tables build" in outcome.err


def test_build_replaces_only_tables(file_with, cli):
    notes = file_with("my notes", "notes.txt")
    assert cli("tables build --jobs 1 --grid", GRID, "--out", notes).code == 2
    assert notes.read_text() == "my notes"
    assert cli("tables build --jobs 1 --force --grid", GRID, "--out", notes).code == 0
    assert cli("tables build --jobs 1 --grid", GRID, "--out", file_with("broken", "old.h5")).code == 2


@pytest.mark.parametrize(
    ("grid", "words"),
    [
        ("[epsilon\n", "not valid TOML"),
        ("", "must have the section"),
        ("format = 3\n[epsilon]", "upgrade"),
        ('format = "1"\n[epsilon]', 'must be the number 1 or 2, not the text "1"'),
        ("format = true\n[epsilon]", "must be the number 1"),
        ("format = 0\n[epsilon]", "must be the number 1"),
        ("[epsilon]\npools = [1]", "no axis pools"),
        ("[epsilon]\npool_size = [2e9]", "pool_size must hold"),
        ("[epsilon]\npool_size = [4]", "empty"),
        ("[epsilon]\npool_size = 40\ntrain_size = 20", "not both"),
        ("[epsilon]\ntrain_size = 1\ntrain_share = 0.9", "empty"),
        ("[epsilon]\ntrain_size = 600_000_000\ntrain_share = 0.5", "pool of over"),
        ("[epsilon]\ntrain_size = 5\ntrain_share = 1e-999999", "pool of over"),
        ("[epsilon]\neta = [nan]", "eta must hold"),
        ("[epsilon]\nside = ['both']", "side must hold"),
        ("[epsilon]\nmu = []", "from 1 to"),
        ("[epsilon]\nmu = {start = 0, stop = 1, step = 0}", "must rise"),
        ("[epsilon]\npool_size = {start = 100, stop = 90000, step = 1}", "over the limit"),
    ],
)
def test_bad_grids(grid, words, file_with, tmp_path):
    with pytest.raises(vcexplore.InputError, match=words):
        vcexplore.tables.build(grid=file_with(grid, "grid.toml"), out=tmp_path / "out.h5")


def test_the_default_grid_is_the_one_promised():
    axes = default_grid().epsilon
    assert axes["pool_size"] == (*(digit * 10**power for power in range(2, 6) for digit in (1, 2, 5)), 10**6)
    assert axes["mu"] == tuple(Decimal(step) / 100 for step in range(101))
    assert len(axes["eta"]) >= 12 and len(axes["train_share"]) == 9
