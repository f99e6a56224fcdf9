"""Each command's function, flags, docstring and exports agree with its record."""

import dataclasses
import inspect
import re
import runpy
import typing

import pytest
from mypy import api as mypy

import vcexplore
from tests import oracle
from vcexplore.core.bounds import bound_inputs
from vcexplore.shared.catalog import all_commands
from vcexplore.shared.command import CALLBACKS

EXPORTS = {name: getattr(vcexplore, name) for name in vcexplore.__all__}
every_command = pytest.mark.parametrize("command", all_commands().values(), ids=all_commands())


def named_arguments(command):
    arguments = inspect.signature(command.function).parameters.values()
    return {at.name: at for at in arguments if at.kind is not at.VAR_KEYWORD and at.name not in CALLBACKS}


@every_command
def test_the_signature_has_the_records_parameters(command):
    open_ended = inspect.getfullargspec(command.function).varkw is not None
    assert open_ended == command.takes_bound_inputs
    further = bound_inputs().keys() - command.withheld_inputs if open_ended else set()
    assert named_arguments(command).keys() | further == command.by_name.keys()


@every_command
def test_the_signature_has_the_records_defaults(command):
    for name, argument in named_arguments(command).items():
        assert argument.annotation is not argument.empty, name
        # None lets a function tell whether a value was given.
        assert argument.default in (None, (), argument.empty, command.by_name[name].default), name


@every_command
def test_each_parameter_is_described_and_accepts_its_own_values(command):
    for parameter in command.by_name.values():
        assert parameter.help, parameter.name
        for value in (parameter.default, parameter.example):
            if value is not None:
                parameter.check(value)


@every_command
def test_the_docstring_has_every_section(command):
    text = inspect.getdoc(command.function)
    assert re.findall(r"(?m)^(\w+)\n-{3,}$", text) == ["Parameters", "Returns", "References", "Examples"]
    assert all(f"\n{name} : " in text for name in command.by_name) and ">>> " in text


@every_command
def test_the_result_classes_are_exported(command):
    returned = typing.get_type_hints(command.function, localns=EXPORTS)["return"]
    is_union = typing.get_origin(returned) in (typing.Union, type(int | None))
    for result in typing.get_args(returned) if is_union else [returned]:
        result = typing.get_origin(result) or result
        assert EXPORTS.get(result.__name__) is result
        assert issubclass(result, vcexplore.Result) and dataclasses.is_dataclass(result)


def test_the_help_promises_only_what_the_command_takes(cli):
    for command, question in (("epsilon", "-l 5 -p 2"), ("growth", "--model threshold --pool-sizes 6 --repeats 1")):
        helped = " ".join(cli(command, "--help").out.split())
        digits, exponent = re.search(r"--eta LEVEL [^(\]]*\(a probability from (\d)e-(\d+)", helped).groups()
        assert cli(command, question, f"--eta {digits}e-{exponent}").code == 0
        assert cli(command, question, f"--eta {digits}e-{int(exponent) + 1}").code == 2


def test_the_generated_pages_are_current():
    script = runpy.run_path(str(oracle.ROOT / "scripts" / "document.py"))
    pages = script["current_pages"]()
    assert len(pages) >= 2
    for path, text in pages.items():
        assert path.read_text(encoding="utf-8") == text, f"run scripts/document.py for {path.name}"


def test_a_type_checker_catches_mistakes(file_with, monkeypatch):
    program = """import vcexplore
vcexplore.nonsense()
vcexplore.interval(train_size=10, train_errors=1, side="bogus")
vcexplore.epsilon(train_size=10, mu=0.1, side="bogus")
vcexplore.epsilon(train_size=10, mu=0.1).epsilon.upper()
right: float = vcexplore.epsilon(train_size=10, mu=0.1, side="upper").epsilon
vcexplore.epsilon(train_size=10, mu=[0.1, 0.2]).epsilon.shape
vcexplore.compare(train_size=10, train_errors=1).bounds[0].holds_for.upper()
vcexplore.compare(train_size=10, train_errors=1, sweep="h=1,2").points
vcexplore.compare(train_size=10, train_errors=1).plot(show_as="bogus")
"""
    # From the root, it shares the settings and the cache of the project's own check.
    monkeypatch.chdir(oracle.ROOT)
    report, _, _ = mypy.run([str(file_with(program, "program.py"))])
    assert sorted({int(line) for line in re.findall(r"program\.py:(\d+): error", report)}) == [2, 3, 4, 5, 10]


def test_every_command_that_reads_text_takes_an_encoding():
    readers = [command for command in all_commands().values() if {"file", "data", "batch"} & command.by_name.keys()]
    assert len(readers) > 6 and not [
        each.name for each in readers if "encoding" not in each.by_name and "tables" not in each.name
    ]
