import numpy as np
import pandas
import pytest
from sklearn.datasets import dump_svmlight_file

from vcexplore.base.errors import InputError
from vcexplore.intake.readers.examples.dataset import Reading
from vcexplore.shared.inputs.data import load_training_set

FEATURES = np.array([[1.5, 0.0, -2.0], [0.25, 3.0, 0.0], [4.0, 1.0, 7.0]])
LABELS = ["1", "0", "1"]


def read(data, label=None, **options):
    return load_training_set(data, Reading(label, **options))


def assert_clean(dataset, labels=LABELS):
    assert dataset.features.tolist() == FEATURES.tolist()
    assert dataset.labels.tolist() == labels


@pytest.mark.parametrize(
    ("content", "label"),
    [
        ("a,b,c,label\n1.5,0,-2,1\n.25,3,0,0\n4,1,7,1.0\n", None),
        ("Title\n\nKind;a;b;c\n1;1,5;0;-2\n0;0,25;3;0\n1;4;1;7\n", "kind"),
        (",0,1,2,y\n7,1.5,0,-2,1\n2,.25,3,0,0\n5,4,1,7,1\n", None),
        ("0,1,2,3\n1.5,0,-2,1\n.25,3,0,0\n4,1,7,1\n", "3"),
        ("1.5 0 -2 1\n.25 3 0 0\n4 1 7 1\n", "4"),
        ("1.5,0,-2,1\n.25,3,0,0\n4,1,7,1\n", "-1"),
        ("# a b c target\n1.5 0 -2 1\n.25 3 0 0\n4 1 7 1\n", None),
        ("# a comment\n+1 1:1.5 3:-2\n0 1:.25 2:3 # remark\n1 qid:4 1:4 2:1 3:7\n", None),
    ],
)
def test_forms_of_a_file(content, label, file_with):
    assert_clean(read(file_with(content), label))


def test_text_labels_and_ones_that_look_alike(file_with):
    dataset = read(file_with("1.5,0,-2,y\n.25,3,0,n\n4,1,7,Y\n"), 4)
    assert_clean(dataset, ["y", "n", "Y"])
    assert "look alike" in dataset.notes[-1]


def test_files_written_by_other_programs(tmp_path):
    labels = np.array(LABELS, dtype=float)
    np.savez(tmp_path / "named.npz", X=FEATURES, y=labels)
    np.savez_compressed(tmp_path / "bare.npz", FEATURES, labels)
    dump_svmlight_file(FEATURES, labels, str(tmp_path / "zero.svm"))
    dump_svmlight_file(FEATURES, labels, str(tmp_path / "one.txt"), zero_based=False, comment="by sklearn")
    pandas.DataFrame(FEATURES).assign(label=labels).to_csv(tmp_path / "frame.csv")
    for path in tmp_path.iterdir():
        assert_clean(read(path, None))


def test_arrays_and_frames():
    assert_clean(read((FEATURES, [1, 0, 1]), None))
    assert_clean(read(FEATURES.tolist(), np.array([1.0, 0.0, 1.0])))
    assert_clean(read(pandas.DataFrame(FEATURES).assign(kind=LABELS), "kind"))
    assert read("sklearn:breast_cancer", None).features.shape == (569, 30)


@pytest.mark.parametrize(
    ("content", "label", "words"),
    [
        ("a,b,c\n1,2,0\n2,3,1\n", None, "label is needed.*a, b, c"),
        ("a,b,c\n1,2,0\n2,3,1\n", "d", "label must be a column"),
        ("a,y\n1,0\n2,0\n", None, "only the class 0"),
        ("a,y\n" + "".join(f"{row},{row / 7}\n" for row in range(50)), None, "50 different labels"),
        ("1 1:2\n0 1:3\n1 1:x\n", None, "line 3, column 2"),
        ("1 1:2\n0 999999999:3\n", None, "the most is"),
    ],
)
def test_unusable_data_get_a_clear_message(content, label, words, file_with):
    with pytest.raises(InputError, match=words):
        read(file_with(content), label)


def test_unusable_arrays(tmp_path):
    np.savez(tmp_path / "objects.npz", X=np.array([{}, {}]), y=[0, 1])
    bad = {
        "holds Python objects": tmp_path / "objects.npz",
        "row 2, column 1": ([[1.0], [np.inf]], [0, 1]),
        "a row of features for each label": ([[1.0], [2.0]], [0, 1, 1]),
        "real numbers": ([[1j], [2]], [0, 1]),
        "sklearn:digits": "sklearn:mnist",
    }
    for words, data in bad.items():
        with pytest.raises(InputError, match=words):
            read(data, None)


PETS = [f"{at % 3},{at / 4},{('cat', 'dog')[at % 2]}\n" for at in range(12)]


@pytest.mark.parametrize(
    ("content", "label"),
    [
        ("400,410,kind\n" + "".join(PETS), "kind"),
        ("400,410,kind\n" + "".join(PETS), "-1"),
        ("400,410,class\n" + "".join(PETS), None),
        ("".join(f"{at},{row}" for at, row in enumerate(PETS)), "-1"),
    ],
)
def test_a_header_of_numbers_or_a_bare_index_is_no_data(content, label, file_with):
    dataset = read(file_with(content), label)
    assert dataset.features.tolist() == [[at % 3, at / 4] for at in range(12)]
    assert dataset.classes == ["cat", "dog"] and dataset.notes


def test_true_and_false_are_features(file_with):
    assert read(file_with("a,b,y\nTrue,2,p\nFalse,3,q\n"), None).features.tolist() == [[1, 2], [0, 3]]


def test_labels_in_an_archive_find_their_features(tmp_path):
    np.savez(tmp_path / "both.npz", x_test=FEATURES + 1, y_test=[0, 0, 1], x_train=FEATURES, y_train=[1, 0, 1])
    assert_clean(read(tmp_path / "both.npz", "y_train"))
