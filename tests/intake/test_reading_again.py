"""Reading a file again."""

import os

from vcexplore.intake.formats.kinds import read_table


def test_a_file_that_changes_within_its_size_and_time_is_read_anew(tmp_path):
    path = tmp_path / "cases.csv"
    path.write_text("Run 3\nlabel,loss\na,1\nb,2\n")
    first, written = read_table(path), path.stat()
    notes = list(first.notes)
    first.notes.append("added by a reader")
    assert read_table(path).notes == notes
    path.write_text("Run 3\nlabel,cost\na,1\nb,7\n")
    os.utime(path, ns=(written.st_atime_ns, written.st_mtime_ns))
    table = read_table(path)
    assert table.names == ["label", "cost"] and table.column(1).values.tolist() == [1, 7]
