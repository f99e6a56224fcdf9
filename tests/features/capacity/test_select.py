import math

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.datasets import load_iris
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.svm import SVC

import vcexplore
from vcexplore.learning.margins.ball import squared_radius
from vcexplore.learning.margins.machines import fold_numbers

CLASSES = [("line", 3, 200), ("cubic", 10, 50), ("wild", 231, 0)]


def ball(points):
    points = np.array(points, dtype=float)
    return squared_radius(points @ points.T)


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        (np.eye(7), 6 / 7),
        ([[3, 4]], 0),
        ([[3, 4]] * 5, 0),
        ([[0, 0]] * 3, 0),
        ([[1, 1], [1, 1], [5, 4], [5, 4]], 6.25),
        ([[0, 0], [10, 0], [5, 1]], 25),
        ([[1, 1], [1, -1], [-1, 1], [-1, -1], [0, 0.5]], 2),
    ],
)
def test_the_ball_of_known_shapes(points, expected):
    assert ball(points) == pytest.approx(expected, rel=1e-8, abs=1e-12)


@pytest.mark.parametrize("seed", range(8))
def test_the_ball_agrees_with_a_general_solver(seed):
    points = np.random.default_rng(seed).normal(3, 1, (25, 2 + seed))
    inside = {"type": "ineq", "fun": lambda x: x[0] - ((points - x[1:]) ** 2).sum(axis=1)}
    solved = minimize(lambda x: x[0], np.r_[100, points.mean(axis=0)], constraints=inside, method="SLSQP", tol=1e-11)
    assert ball(points) == pytest.approx(solved.fun, rel=1e-6)


def test_two_points_have_the_score_worked_by_hand():
    # R² = 4. With 0.04 on the diagonal the points lie √16.08 apart, and |w|² = 4/16.08.
    result = vcexplore.select(data=([[1.0], [5.0]], ["a", "b"]), degrees=[1], coef0=0, folds=0)["1"]
    assert (result.squared_radius, result.squared_norm, result.score) == pytest.approx(
        (4, 4 / 16.08, 16 / 16.08), rel=1e-5
    )
    assert (result.vc_dim, result.train_errors) == (2, 0)


@pytest.mark.parametrize(
    ("name", "matrix"),
    [("2", lambda x, y: polynomial_kernel(x, y, 2)), ("rbf 0.5", lambda x, y: rbf_kernel(x, y, 0.5))],
)
def test_kernel_machines_agree_with_a_plain_implementation(name, matrix):
    points, labels = load_iris(return_X_y=True)

    def machines(train, test):
        kernel = matrix(points[train], points[train])
        radius = squared_radius(kernel)
        padded = kernel + 0.01 * radius * np.eye(len(kernel))
        fitted = [SVC(C=1e9, kernel="precomputed", tol=1e-6).fit(padded, labels[train] == kind) for kind in range(3)]
        norms = [(x.dual_coef_ @ padded[np.ix_(x.support_, x.support_)] @ x.dual_coef_.T).item() for x in fitted]
        outputs = [x.decision_function(matrix(points[test], points[train])) for x in fitted]
        return radius * np.mean(norms), (np.argmax(outputs, axis=0) != labels[test]).sum()

    train, test = np.arange(0, 150, 2), np.arange(1, 150, 2)
    result = vcexplore.select(
        data=(points[train], labels[train]), test_data=(points[test], labels[test]), degrees=[2], gammas=[0.5]
    )
    score, errors = machines(train, test)
    assert (result[name].score, result[name].test_error_rate) == pytest.approx((score, errors / 75), rel=1e-3)
    folds = fold_numbers(labels[train], 5, seed=0)
    assert (
        result[name].cv_error_rate == sum(machines(train[folds != at], train[folds == at])[1] for at in range(5)) / 75
    )
    assert result.chosen == min(result.candidates, key=lambda x: x.score).name and result.heuristic


def test_a_circle_needs_degree_two_and_the_words_are_honest(cli, tmp_path):
    points = np.random.default_rng(0).uniform(-2, 2, (400, 2))
    points = points[np.abs(np.hypot(*points.T) - 1.4) > 0.25]
    np.savez(tmp_path / "circle.npz", X=points, y=np.hypot(*points.T) > 1.4)
    result = vcexplore.select(data=tmp_path / "circle.npz", degrees="1,2")
    assert (result.chosen, result["2"].vc_dim, result["1"].vc_dim) == ("2", 6, 3)
    expected = vcexplore.compare(train_size=len(points), train_errors=0, vc_dim=6, delta=0.025)[result.bound].limit
    assert result["2"].limit == pytest.approx(expected)
    words = cli("select --degrees 1,2 --data", tmp_path / "circle.npz").out
    assert "no guarantee" in words and "Cross-validation agrees" in words and "The limit," in words


def test_test_columns_are_matched_by_name(file_with):
    train = file_with("a,b,y\n0,5,no\n1,5,no\n8,5,yes\n9,5,yes\n", "train.csv")
    swapped = file_with("y,b,a\nno,5,0\nyes,5,9\n", "test.csv")
    assert vcexplore.select(data=train, test_data=swapped, degrees=[1])["1"].test_error_rate == 0
    for content, words in (("a,c,y\n0,5,no\n", "columns of data"), ("a,b,y\n0,5,maybe\n", "'maybe'")):
        with pytest.raises(vcexplore.InputError, match=words):
            vcexplore.select(data=train, test_data=file_with(content), degrees=[1])


def test_a_kernel_that_merges_all_points_has_no_score():
    result = vcexplore.select(data=([[1.0], [-1.0], [1.0], [-1.0]], [0, 1, 0, 1]), degrees=[1, 2], coef0=0)
    assert (result.chosen, result["2"].score) == ("1", None)


def test_a_matrix_too_large_is_refused_with_the_size_that_fits(monkeypatch):
    monkeypatch.setattr("vcexplore.machine.memory.available_bytes", lambda: 8 * 100**2 / 0.7 + 1)
    with pytest.raises(vcexplore.InputError, match=r"150 rows.*at most 100 rows"):
        vcexplore.select(data="sklearn:iris")


def test_structural_risk_minimisation_shares_delta():
    result = vcexplore.select(candidates=CLASSES, train_size=1000, bound="burges", delta=0.03)
    for name, vc_dim, errors in CLASSES:
        term = math.sqrt((vc_dim * (math.log(2000 / vc_dim) + 1) + math.log(4 / 0.01)) / 1000)
        assert (result[name].capacity_term, result[name].limit) == pytest.approx((term, errors / 1000 + term))
    assert (result.chosen, result.heuristic) == ("cubic", False)


def test_the_default_bound_is_the_tightest_and_ignores_the_errors():
    result = vcexplore.select(candidates=CLASSES, train_size=1000, delta=0.03)
    best = vcexplore.compare(train_size=1000, train_errors=50, vc_dim=10, delta=0.01).tightest("true_risk")
    assert (result.bound, result["cubic"].limit) == (best.id, pytest.approx(best.limit))
    assert (
        vcexplore.select(candidates=[(name, h, 990) for name, h, _ in CLASSES], train_size=1000).bound == result.bound
    )


def test_a_bound_that_applies_to_some_candidates_only():
    result = vcexplore.select(candidates=CLASSES, train_size=1000, bound="blumer")
    assert (result.chosen, result["line"].limit, result["line"].reason) == ("wild", None, "needs zero training errors")
    with pytest.raises(vcexplore.InputError, match="applies to none"):
        vcexplore.select(candidates=CLASSES, train_size=1000, bound="hoeffding")


def test_names_stay_text(cli, file_with):
    path = file_with("name,vc_dim,train_errors\n[/bold]x,3,5%\n=SUM(A1),4,90\n")
    assert "[/bold]x has the lowest limit" in cli("select -l 100 --candidates", path).out
    assert ",'=SUM(A1)," in cli("select -l 100 --csv --candidates", path).out


@pytest.mark.parametrize("rows", ["a,3,101\n", "a,-1,5\n", "a,3,0.05\n", "a,3,5\na,4,2\n", "a,3,5\nTotal,3,5\n"])
def test_bad_candidates_are_located(rows, file_with):
    with pytest.raises(vcexplore.InputError, match=r"line \d, column \d"):
        vcexplore.select(candidates=file_with("name,vc_dim,train_errors\n" + rows), train_size=100)


@pytest.mark.parametrize("test_rows", ["a 1:1\nb 1:-1\n", "a 0:1 1:1 5:9\nb 1:-1\n"])
@pytest.mark.parametrize("extra", ["", "0:0.1 "])
def test_sparse_files_are_matched_by_index(test_rows, extra, file_with):
    data = file_with(f"a {extra}1:1\na 1:1.1\nb {extra}1:-1\nb 1:-1.1\n", "train.svm")
    result = vcexplore.select(data=data, test_data=file_with(test_rows, "test.svm"), degrees=[1], folds=0)
    assert result["1"].test_error_rate == 0


def test_a_large_offset_leaves_a_plane_as_it_is_and_is_named_where_it_does_harm():
    points = np.random.default_rng(0).normal(size=(60, 2))
    labels = points.sum(axis=1) > 0
    plain, moved = (vcexplore.select(data=(points + shift, labels), degrees=[1, 2]) for shift in (0, [1e7, 0]))
    assert (moved["1"].score, moved["1"].cv_error_rate) == pytest.approx(
        (plain["1"].score, plain["1"].cv_error_rate), 1e-3
    )
    assert moved["2"].score is None and "standardise" in moved.notes[0]


def test_a_kernel_that_only_memorises_is_called_out():
    rng = np.random.default_rng(0)
    noise = vcexplore.select(data=(rng.normal(size=(80, 3)), rng.integers(2, size=80)), degrees=[1], gammas=[100])
    assert noise.chosen == "rbf 100" and "memorises" in noise.notes[-1]
    features, classes = load_iris(return_X_y=True)
    assert not vcexplore.select(data=(features, classes == 0), degrees=[1], gammas=[100], folds=0).notes


def test_a_class_of_dimension_zero_is_one_classifier():
    from scipy.stats import beta

    result = vcexplore.select(candidates=[("fixed", 0, 30), ("line", 3, 10)], train_size=200, bound="clopper-pearson")
    assert result["fixed"].limit == pytest.approx(beta.ppf(1 - 0.05 / 2, 31, 170)) and result["line"].limit is None


def test_hundreds_of_tiny_classes_are_taken_for_a_quantity():
    with pytest.raises(vcexplore.InputError, match=r"500 classes in 1,000 rows\. Is the label a quantity"):
        vcexplore.select(data=np.random.default_rng(0).normal(size=(1000, 2)), label=np.arange(1000) // 2)


def test_tiny_features_are_refused_or_standardised():
    points = np.random.default_rng(0).normal(size=(60, 2))
    labels = points[:, 0] > 0
    with pytest.raises(vcexplore.InputError, match="--standardise"):
        vcexplore.select(data=points * 1e-200, label=labels, degrees=[1, 2], gammas=[1])
    tiny = vcexplore.select(data=points * [1e-200, 1e90], label=labels, degrees=[2], standardise=True)
    by_hand = vcexplore.select(data=(points - points.mean(axis=0)) / points.std(axis=0), label=labels, degrees=[2])
    assert tiny["2"].score == pytest.approx(by_hand["2"].score, rel=1e-3)


def test_a_file_far_too_long_for_a_kernel_matrix_is_not_read(file_with, monkeypatch):
    monkeypatch.setattr("vcexplore.learning.margins.kernels.spare_bytes", lambda: 8e6)
    with pytest.raises(vcexplore.InputError, match=r"2,000,001 lines.* at most 1,000 rows"):
        vcexplore.select(data=file_with(b"a,b,y\n" + b"1,2,0\n" * 2_000_000))


def test_a_measured_h_that_is_whole_keeps_its_label(cli, file_with):
    classes = file_with("name,vc_dim,train_errors\na,3,90\nb,12,40\n")
    proved, measured = (cli("select -l 1000 --candidates", classes, flag).out for flag in ("", "--estimated"))
    assert "euristic" not in proved and "euristic" in measured and "ross-validation" in measured


def test_a_measured_h_is_rounded_for_show(cli, file_with):
    printed = cli("select -l 1000 --candidates", file_with("name,vc_dim,train_errors\na,12.3456789,40\n")).out
    assert " 12.3 " in printed and "12.345" not in printed
