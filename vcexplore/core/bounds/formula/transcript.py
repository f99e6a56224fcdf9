"""Read a user's function into an expression, so that it can be shown term by term as the built-in bounds are.

The function itself still gives the limit. Its transcript is shown only where the two agree.
"""

import ast
import inspect
import operator
import textwrap
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from vcexplore.core.bounds.base import Transcript
from vcexplore.core.bounds.formula import symbols
from vcexplore.core.bounds.formula.expression import Expression, Symbol, Term, as_expression
from vcexplore.core.bounds.formula.symbols import delta, growth, ln

_OPERATORS: dict[type[ast.operator], Callable[[Expression, Expression], Expression]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
#: By the last part of the name in the code, so that `math.sqrt`, `np.sqrt` and `sqrt` are all known.
_FUNCTIONS: dict[str, Callable[..., Expression]] = {
    "sqrt": symbols.sqrt,
    "log": ln,
    "log2": symbols.log2,
    "log1p": symbols.ln_one_plus,
    "exp": symbols.exp,
    "erfc": symbols.erfc,
    "ceil": symbols.ceil,
    "max": symbols.maximum,
    "min": symbols.minimum,
    "complexity": lambda points: ln(growth(points) / delta),
    "log_count": lambda points: ln(growth(points)),
}
_ATTRIBUTES: dict[str, Expression] = {
    "train_size": symbols.train_size,
    "test_size": symbols.test_size,
    "pool_size": symbols.pool_size,
    "train_errors": symbols.train_errors,
    "rate": symbols.rate,
    "vc_dim": symbols.vc_dim,
    "log": ln(delta),
    "pi": symbols.pi,
    "e": symbols.e,
}


def transcribe(function: Callable[..., Any], inputs: Mapping[str, Expression]) -> Transcript:
    """Return the transcript of a bound's function. `inputs` has a symbol for each of its keyword arguments."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
        outer = inspect.getclosurevars(inspect.unwrap(function))
    except (OSError, TypeError, ValueError, SyntaxError):
        return Transcript()
    definitions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.Lambda)]
    match [node for node in definitions if getattr(node, "name", "<lambda>") == function.__name__]:
        case [ast.Lambda(body=result)]:
            statements: list[ast.stmt] = [ast.Return(result)]
        case [ast.FunctionDef() as definition]:
            statements = definition.body[1:] if ast.get_docstring(definition) else definition.body
        case _:
            return Transcript()
    code = "\n".join(map(ast.unparse, statements))
    constants = {**outer.globals, **outer.nonlocals}
    names = {name: _make_constant(name, value) for name, value in constants.items() if isinstance(value, int | float)}
    with suppress(LookupError, TypeError, RecursionError):
        return Transcript(code, _read_statements(statements, {**names, **inputs}))
    return Transcript(code)


def _make_constant(name: str, value: float) -> Expression:
    return Symbol(name, "a constant of the function", lambda setting: value)


def _read_statements(statements: list[ast.stmt], names: dict[str, Expression]) -> Expression | None:
    for statement in statements:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if name not in names:
                part = _read_expression(value, names)
                # Another name for a symbol, as in `n = at.train_size`, needs no step of its own.
                names[name] = part if isinstance(part, Symbol) else Term(name, "", part)
            case ast.If(body=[ast.Raise() | ast.Return(value=None | ast.Constant(value=None))], orelse=[]):
                continue
            case ast.Return(value=ast.expr() as value):
                return _read_expression(value, names)
            case _:
                break
    return None


def _read_expression(node: ast.expr, names: Mapping[str, Expression]) -> Expression:
    """Return the expression for a node, or raise a `LookupError` or a `TypeError` if there is none."""
    match node:
        case ast.Constant(value=int() | float() as number):
            return as_expression(number)
        case ast.Name(id=name):
            return names[name]
        case ast.Attribute(attr=name):
            return _ATTRIBUTES[name]
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_read_expression(operand, names)
        case ast.BinOp(left=left, op=sign, right=right):
            return _OPERATORS[type(sign)](_read_expression(left, names), _read_expression(right, names))
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=arguments, keywords=[]):
            return _FUNCTIONS[name](*(_read_expression(argument, names) for argument in arguments))
    raise LookupError(type(node).__name__)
