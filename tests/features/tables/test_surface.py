from decimal import Decimal

import pytest
from matplotlib.figure import Figure

import vcexplore
from tests import oracle


def test_surfaces_lie_the_right_way_round():
    ratio = vcexplore.surface(show="burges", over="hti", x="vc_dim", y="train_size", train_error_rate="10%")
    direct = vcexplore.compare(train_size=500, train_errors=50, vc_dim=20)
    value = ratio.values[ratio.y_values.index(500)][ratio.x_values.index(20)]
    assert value == pytest.approx(direct["burges"].limit / direct["hti"].limit)
    assert ratio.values[0][0] is None
    exact = vcexplore.surface(x="pool_size", y="side", mu=0.3, train_share=0.2, eta=0.01)
    assert exact.values[2][1] == oracle.epsilon(200, 40, 60, "0.01", "lower") / (40 * 160)


@pytest.mark.parametrize("show", ["epsilon", "hti"])
def test_latex_has_one_precision_and_rounds_up(show, cli):
    result = vcexplore.surface(show=show)
    printed = {}
    for line in cli(f"surface --latex --show {show}").out.splitlines():
        name, *cells = line.removesuffix(r" \\").split(" & ")
        if cells and name[0].isdigit():
            printed.setdefault(name, []).extend(cell.replace(",", "") for cell in cells)
    pairs = [
        (Decimal(text), Decimal(str(value)))
        for texts, values in zip(printed.values(), result.values, strict=True)
        for text, value in zip(texts, values, strict=True)
        if value is not None
    ]
    (exponent,) = {shown.as_tuple().exponent for shown, _ in pairs}
    assert all(0 <= shown - value < Decimal(1).scaleb(exponent) for shown, value in pairs)


def test_the_exported_heat_map_runs_down_like_the_numbers(cli, tmp_path, monkeypatch):
    saved = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: saved.append(figure))
    cli("surface --plot", tmp_path / "map.svg")
    axes = saved[0].axes[0]
    assert axes.yaxis_inverted() and axes.get_yticklabels()[0].get_text() == "100"
