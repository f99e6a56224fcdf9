"""What a command is: one record, from which its subcommand, help, completion, docstring and reference follow."""

import inspect
import textwrap
from collections.abc import Callable, Collection
from functools import reduce, wraps
from importlib import import_module
from typing import Any, NamedTuple, TypeVar, cast

from vcexplore.params.domains import OutputFile
from vcexplore.params.parameter import Parameter
from vcexplore.shared.output_files import check_files
from vcexplore.shared.parameters.confidence import CONFIDENCE, replace_confidence

Function = TypeVar("Function", bound=Callable[..., Any])

#: Arguments that only Python has.
CALLBACKS = {
    "progress": "Called with (steps done, steps in all). Raise `vcexplore.Cancelled` from it to stop.",
    "on_run": "Called with (l, deviation) for each run.",
}


class Command(NamedTuple):
    #: Its function in the package has this name, with underscores for hyphens and a dot for a space.
    name: str
    #: Its position among the commands of its topic, from 1.
    position: int
    purpose: str
    example: str
    parameters: tuple[Parameter[Any], ...]
    #: The bounds' own inputs are its parameters too, and reach its function as further keyword arguments.
    takes_bound_inputs: bool = False
    #: Those of the bounds' inputs that it does not take, because it works them out itself.
    withheld_inputs: tuple[str, ...] = ()
    #: Its report has rows, for CSV and the like.
    has_rows: bool = True
    #: Its report has charts, for --plot.
    has_figure: bool = True
    #: What shapes its figure besides the scale, such as --show-as.
    figure_options: tuple[Parameter[Any], ...] = ()
    #: The pane of the explorer that --explore opens.
    pane: str | None = None
    #: (argument, pane): with that argument, it opens that pane instead.
    other_pane: tuple[str, str] | None = None
    #: For a name of two words: what the commands under the first word are for.
    group_purpose: str = ""

    def pane_for(self, arguments: Collection[str]) -> str | None:
        """Return the id of the page that --explore opens with these arguments, or None."""
        return self.other_pane[1] if self.other_pane and self.other_pane[0] in arguments else self.pane

    @property
    def by_name(self) -> dict[str, Parameter[Any]]:
        """All its parameters by name, with the inputs of the bounds that are loaded by now."""
        own = {parameter.name: parameter for parameter in self.parameters}
        if not self.takes_bound_inputs:
            return own
        from vcexplore.core.bounds import bound_inputs

        return own | {name: given for name, given in bound_inputs().items() if name not in self.withheld_inputs}

    @property
    def function(self) -> Callable[..., Any]:
        """The public function that answers it."""
        found: Any = reduce(getattr, self.name.replace("-", "_").split(), import_module("vcexplore"))
        return found  # type: ignore[no-any-return]

    @property
    def callbacks(self) -> list[str]:
        """The names of the `CALLBACKS` that its function takes."""
        return _list_callbacks(self.function)

    def documents(self, function: Function) -> Function:
        """Decorate the command's function, to put the section Parameters before Returns in its docstring.

        A function that writes files also has their paths checked before it starts. One that takes `confidence`
        gets it as `delta`, so its own code never sees it.
        """
        entries = [_format_entry(p.name, p.domain.types, p.brief) for p in self.by_name.values()]
        entries += [_format_entry(name, "callable", CALLBACKS[name]) for name in _list_callbacks(function)]
        before, returns, after = (function.__doc__ or "").partition("Returns\n")
        indent = before.rpartition("\n")[2]
        section = textwrap.indent("\n".join(["Parameters", "-" * 10, *entries]), indent)
        function.__doc__ = f"{before.rstrip()}\n\n{section}\n\n{indent}{returns}{after}"
        writes = any(isinstance(parameter.domain, OutputFile) for parameter in self.parameters)
        return self._prepare_arguments(function, writes) if writes or CONFIDENCE in self.parameters else function

    def _prepare_arguments(self, function: Function, writes: bool) -> Function:
        """Wrap the function, to check its output files and to turn `confidence` into `delta`."""
        signature = inspect.signature(function)

        @wraps(function)
        def checked(*positional: Any, **named: Any) -> Any:
            if writes:
                check_files(self.name, self.by_name, dict(zip(signature.parameters, positional, strict=False)) | named)
            return function(*positional, **(replace_confidence(named) if CONFIDENCE in self.parameters else named))

        checked.__signature__ = signature  # type: ignore[attr-defined]
        return cast(Function, checked)


def capitalised(text: str) -> str:
    """Return the text with a capital first letter, unless it starts with a Greek letter or a one-letter symbol."""
    is_word = text[:2].isascii() and (text[:2].isalpha() or text.startswith("a "))
    return text[0].upper() + text[1:] if is_word else text


def _list_callbacks(function: Callable[..., Any]) -> list[str]:
    return [name for name in CALLBACKS if name in (inspect.unwrap(function).__kwdefaults__ or {})]


def _format_entry(name: str, types: str, text: str) -> str:
    return f"{name} : {types}\n    {capitalised(text).removesuffix('.')}."
