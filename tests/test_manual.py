"""The manual's examples run, and print what it says."""

import doctest
import re
import shlex

import pytest

from tests import oracle

PAGES = [oracle.ROOT / "README.md", *sorted((oracle.ROOT / "docs").rglob("*.md"))]


def pages_with(marker):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if marker in page.read_text(encoding="utf-8")], ids=lambda page: page.name
    )


@pages_with("```console")
def test_commands(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    examples = re.findall(r"```console\n\$ vcexplore (.*?)\n(.*?)```", text, re.DOTALL)
    assert len(examples) == text.count("```console")
    for line, expected in examples:
        outcome = cli(*shlex.split(line))
        assert outcome.code == 0, outcome.err
        pattern = ".*".join(map(re.escape, re.sub(r"(?m)^\.\.\.\n", "...", expected).split("...")))
        assert re.fullmatch(pattern, outcome.out, re.DOTALL), f"{line}\n{outcome.out}"


@pages_with("```pycon")
def test_python(page):
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted and not failed


@pages_with("](")
def test_links(page):
    for target, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        titles = re.findall(r"(?m)^#+ (.*)", linked.read_text(encoding="utf-8"))
        assert not heading or heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
