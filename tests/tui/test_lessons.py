"""The guided tour, and lessons."""

import json

import pytest

import vcexplore
from tests import oracle
from tests.tui.driving import Driver, explorer
from vcexplore.base.errors import InputError
from vcexplore.tui.app import Explorer
from vcexplore.tui.lessons.reading import read_lesson, shipped_lesson
from vcexplore.tui.lessons.values import field_text
from vcexplore.tui.pages import PANES
from vcexplore.tui.palette import offers
from vcexplore.tui.session import Session

SAMPLE = oracle.DATA / "formats" / "lesson-1.toml"
#: The panes of the last release whose lessons had format 1.
RELEASED = json.loads((oracle.DATA / "formats" / "lesson-1-names.json").read_text(encoding="utf-8"))


async def test_the_tour_is_offered_on_the_first_start_only(tmp_path):
    settings = tmp_path / "settings.json"
    async with explorer(settings_file=settings) as ui:
        assert "Take the guided tour" in ui.screen
        await ui.press("escape")
        assert "tour" not in ui.screen
        await ui.press("pagedown")
        assert "tour" not in ui.screen
    async with explorer(settings_file=settings) as ui:
        assert "tour" not in ui.screen
        (entry,) = (each for each in offers(ui.app.screen) if each.title == "Guided tour")
        await entry.run()
        await ui.settle()
        assert "step 1 of" in ui.screen


async def test_format_2_keeps_a_measured_h_chooses_curves_and_names_built_in_data():
    async with explorer(lesson=read_lesson(SAMPLE.with_name("lesson-2.toml"))) as ui:
        await ui.press("ctrl+r")
        measured = ui.app.pane.offered()["vc_dim"]
        assert "iris" in ui.headline
        await ui.press("pagedown")
        assert (ui.text("vc_dim"), ui.text("estimated")) == (measured, "estimated") and "a heuristic, no" in ui.headline
        assert [series.bound for series in ui.app.pane.charts_on_show()[0].series] == ["relative", "hti"]


async def test_a_teachers_lesson_sets_fields_but_neither_trains_nor_stays(tmp_path):
    settings = tmp_path / "settings.json"
    async with explorer(lesson=read_lesson(SAMPLE), settings_file=settings) as ui:
        assert "Week 3: step 1 of 2" in ui.screen and "The interval widens with the [b]capacity[/b]." in ui.screen
        assert [ui.text(name) for name in ("train_size", "estimated", "delta")] == ["2000", "estimated", "0.01"]
        assert ui.app.pane.views.current.key == "capacity" and ui.app.pane.fields["vc_dim"].has_focus_within
        await ui.press("pagedown")
        assert ui.text("pool_sizes") == "6,8" and not ui.app.pane.answers
        await ui.press("ctrl+r")
        assert ui.app.pane.answers
        await ui.press("pageup")
        assert "step 1 of 2" in ui.screen
    assert json.loads(settings.read_text())["values"] == {}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("format = 1", "format = 4", "line 1, key format: 4 is newer"),
        ('watch = "the dot."', 'question = "Why?"', "line 13, key question: it needs format = 3"),
        ("format = 1", 'format = "1"', "line 1, key format"),
        ("format = 1\n", "", "line 1, key format"),
        ('title = "Week 3"', 'plugin = "x.py"', "line 2, key plugin: there is no such key"),
        ('pane = "interval"', 'pane = "intervall"', "line 6, key pane: it must be one of"),
        ('view = "capacity"', 'view = "curves"', "line 7, key view"),
        ('focus = "vc_dim"', 'focus = "h"', "line 8, key focus"),
        ('text = """', 'txet = """', "line 9, key txet"),
        ('watch = "the dot."', "watch = 3", "line 13, key watch: it must be text"),
        ("train_size = 2000", "train_size = 0", "line 16, key train_size: train_size must be a whole number"),
        ("train_size = 2000", "train_size = 2000-01-01", "line 16, key train_size"),
        ("vc_dim = 20", "vc_dim = [1, 2]", "line 18, key vc_dim: it takes one value"),
        ("vc_dim = 20", "vc_dim = 20\ntried = 5", "does not go with the step's other values"),
        ('focus = "vc_dim"', 'focus = "tried"', "line 8, key focus: the field tried is not on show"),
        ("vc_dim = 20", "vcdim = 20", "line 18, key vcdim"),
        ("estimated = true", 'estimated = "perhaps"', "line 19, key estimated"),
        ("delta = 0.01", "delta = ", "not valid TOML: Invalid value (at line 20"),
        ('text = "Press Ctrl+R."\n', "", "line 22, key text: every step needs it"),
        ('model = "interval"', 'model = "os.system"', "line 26, key model: in a lesson it must be one of"),
        ('model = "interval"', 'data = "points.csv"', "line 26, key data: a lesson cannot name a file"),
        ('model = "interval"', 'param = "base=os.system"', "line 26, key param: in a lesson it takes only numbers"),
    ],
)
def test_a_bad_lesson_gets_its_line_and_key(old, new, words, file_with):
    with pytest.raises(InputError) as refusal:
        read_lesson(file_with(SAMPLE.read_text().replace(old, new), "lesson.toml"))
    assert words in str(refusal.value)


@pytest.mark.parametrize("name", RELEASED)
def test_every_view_field_and_choice_that_a_released_lesson_can_name_is_there(name):
    pane = PANES[name].load()(name, Session())
    assert pane.views.views.keys() >= set(RELEASED[name]["views"])
    for field, choices in RELEASED[name]["fields"].items():
        assert (spec := pane.form.spec_for(field)), field
        assert [field_text(spec, choice) for choice in choices] == [
            "gaffke" if choice == "betting" else choice for choice in choices
        ]


@pytest.mark.parametrize(
    ("pane", "name", "value", "words"),
    [("interval", "delta", "0.9", "90%"), ("certify", "max_regression", "0.5", "percent sign")],
)
async def test_a_released_lesson_opens_with_a_rate_that_is_refused_today(pane, name, value, words, file_with):
    steps = f'[[step]]\ntitle = "a"\ntext = "b"\npane = "{pane}"\nvalues = {{ {name} = {value} }}\n'
    lesson = read_lesson(file_with("format = 2\n" + steps, "old.toml"))
    assert lesson.steps[0].scene.values == {name: value}
    if pane == "interval":
        async with explorer(lesson=lesson) as ui:
            assert ui.app.pane.fields[name].problem and not ui.app.pane.answers
    with pytest.raises(InputError, match=f"key {name}: .*{words}"):
        read_lesson(file_with("format = 3\n" + steps, "new.toml"))


def test_a_released_step_without_a_view_opens_the_one_that_it_did(file_with):
    opened = {name: pane["views"][0] for name, pane in RELEASED.items()} | {"interval": "tails"}
    step = '[[step]]\ntitle = "a"\ntext = "b"\npane = "{}"\n'.format
    text = "".join(["format = 1\n", *map(step, opened), step("interval"), 'view = "law"\n', step("interval")])
    assert [step.scene.view for step in read_lesson(file_with(text, "a.toml")).steps] == [
        *opened.values(),
        "law",
        "law",
    ]


def test_a_lesson_saved_on_windows_reads_the_same(file_with):
    saved = SAMPLE.read_text().replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        assert read_lesson(file_with(saved.encode(encoding), "lesson.toml")) == read_lesson(SAMPLE)


def test_the_flag_reports_a_bad_lesson_before_the_explorer_opens(cli, file_with):
    outcome = cli("--lesson", file_with("format = 1\n[[step]]\ntitle = 'a'\n", "lesson.toml"))
    assert outcome.code == 2 and "line 2, key pane" in outcome.err
    assert cli("--lesson", SAMPLE, "interval -l 10 -k 1 --explore").code == 2


async def test_a_notice_hides_no_word_of_a_step_and_goes_with_it():
    lesson = shipped_lesson("tour")
    place = [step.scene and step.scene.pane for step in lesson.steps].index("shatter")
    app = Explorer(lesson=lesson._replace(steps=lesson.steps[place:]))
    async with app.run_test(size=(80, 24), notifications=True) as pilot:
        ui = Driver(pilot)
        await ui.settle()
        await ui.press("i")
        await pilot.pause()
        assert "Add another" in ui.screen and lesson.steps[place].change in ui.screen
        await ui.press("space", "i")
        assert "No half-plane fits" in ui.headline
        await ui.press("pagedown")
        await pilot.pause()
        assert "Add another" not in ui.screen


FORMAT_3 = SAMPLE.with_name("lesson-3.toml")


async def test_format_3_has_text_alone_a_large_view_a_hidden_answer_and_a_run():
    async with explorer(lesson=read_lesson(FORMAT_3)) as ui:
        rows = [line.strip() for line in ui.lines if line.strip()]
        assert rows[0] == "What will we see?" and rows[2:-1] == [
            "A bound has two parts:",
            "1. the training error, and",
            "2. a price for capacity.",
            "▌ risk ≤ training error + φ",
            "▌ with probability 1 − δ",
        ]
        await ui.press("ctrl+r", "ctrl+s", "ctrl+d", "ctrl+t", "ctrl+l", "pagedown")
        assert "Training points" not in ui.screen and "Does the interval double" in ui.screen
        assert "square root" not in ui.screen and "PgDn Answer" in ui.screen
        await ui.type("40")
        assert ui.app.pane.result("interval") == vcexplore.interval(train_size=2000, train_errors="5%", vc_dim=40)
        await ui.press("pagedown")
        assert "Answer: No: it grows like the square root." in ui.screen and "step 2 of 4" in ui.screen
        await ui.press("ctrl+l")
        assert "Training points" in ui.screen
        await ui.press("pagedown")
        assert ui.app.pane.charts_on_show() and "Model" in ui.screen
        await ui.press("pagedown")
        assert not ui.app.pane.charts_on_show()
        await ui.press("pageup", "pageup")
        assert "square root" not in ui.screen
        await ui.press("pageup", "escape")
        assert "Training points" in ui.screen and "Week 5" not in ui.screen and ui.text("train_size") == "1000"


async def test_a_large_view_shows_what_is_wrong_with_its_field():
    async with explorer(lesson=read_lesson(FORMAT_3)) as ui:
        await ui.press("pagedown", "x")
        assert "must be" in ui.screen


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('question = "Does the interval double with h?"\n', "", "key answer: it needs a question"),
        ('pane = "interval"\n', "", "line 18, key view: it needs a pane"),
        pytest.param("This one waits.", "> " * 500 + "lost", "key text: .* levels deep", id="quotations"),
        pytest.param("This one waits.", "*" * 999 + "a" + "*" * 999, "key text: .* levels deep", id="emphasis"),
        ("form = true", 'form = "yes"', "key form: it must be true or false"),
        ('text = "This one waits."\n', "", "key text: every step needs it"),
        ('model = "interval"', 'model = "mine:Model"', "key model: in a lesson it must be one of"),
        ('model = "interval"', 'data = "points.csv"', "key data: a lesson cannot name a file"),
    ],
)
def test_a_bad_lesson_of_format_3_gets_its_key(old, new, words, file_with):
    with pytest.raises(InputError, match=words):
        read_lesson(file_with(FORMAT_3.read_text(encoding="utf-8").replace(old, new), "lesson.toml"))


async def test_a_step_does_not_run_a_model_that_was_typed_in_the_step_before(file_with):
    step = '[[step]]\ntitle = "t"\ntext = "t"\npane = "capacity"\nvalues = { pool_sizes = [4, 6] }\n'
    lesson = read_lesson(
        file_with(f'format = 3\n{step}[[step]]\ntitle="t"\ntext="t"\n{step}keep = ["model"]', "a.toml")
    )
    async with explorer(lesson=lesson) as ui:
        for model, runs in (("interval", True), ("tests.learning.own_learners:Missing", False)):
            await ui.fill(model=model)
            await ui.press("pagedown", "pagedown")
            assert ui.text("model") == model and bool(ui.app.pane.answers) is runs
            assert not ui.app.pane.problem_messages()
            await ui.press("pageup", "pageup")


async def test_typed_rows_are_never_kept_as_the_name_of_a_file(file_with):
    step = '[[step]]\ntitle = "t"\ntext = "t"\npane = "effective"\nrun = false\n'
    text = f'format = 3\n{step}values = {{ deviation_rows = "runs.csv" }}\n{step}keep = ["file"]'
    async with explorer(lesson=read_lesson(file_with(text, "a.toml"))) as ui:
        await ui.press("pagedown")
        assert "step 2 of 2" in ui.screen and ui.text("file") == ""


@pytest.mark.parametrize(("estimated", "is_shown"), [("", False), (", estimated = true", True)])
async def test_a_step_may_leave_out_the_answer_unless_it_says_that_the_limit_is_a_heuristic(
    estimated, is_shown, file_with
):
    step = f'title = "t"\ntext = "t"\npane = "interval"\nheadline = false\nvalues = {{ vc_dim = 10{estimated} }}'
    async with explorer(lesson=read_lesson(file_with(f"format = 3\n[[step]]\n{step}", "a.toml"))) as ui:
        assert ("Test error at most" in ui.screen) is ("a heuristic" in ui.screen) is is_shown
