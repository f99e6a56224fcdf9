"""What the text of a cell stands for."""

import math
import re
import unicodedata

#: In lower case, what spreadsheets show in place of a value that they could not compute. Text files that they save
#: have these in the user's language.
ERROR_VALUES = frozenset(
    """
    #n/a #ref! #value! #div/0! #name? #num! #null! #spill! #calc! #field! #blocked! #connect! #busy! #unknown!
    #python! #getting_data #error!
    #nv #bezug! #wert! #zahl! #überlauf! #valeur! #nom? #nombre! #nul! #n/d #¡ref! #¡valor! #¡div/0! #¿nombre? #¡num!
    #¡nulo! #valor! #nome? #núm! #nulo! #rif! #valore! #n/b #verw! #waarde! #deel/0! #naam? #getal! #leeg!
    #н/д #ссылка! #знач! #дел/0! #имя? #число! #пусто!
    """.split()  # noqa: SIM905
    + [f"err:{code}" for code in range(501, 541)]
)
#: In lower case, what marks a missing value in any column.
ALWAYS_MISSING = ERROR_VALUES | {"", "na", "n/a", "<na>", "nan", "nat", "null", "\\n", "?"}
#: What marks a missing value among numbers. Among words, `none` or `-` can be a value like any other.
MISSING = ALWAYS_MISSING | {"none", "missing", "n.a.", "-", "--", "–", "—", "."}
#: What a spreadsheet's last row is called when it is no row of data.
SUMMARIES = frozenset({"total", "totals", "grand total", "sum", "mean", "average"})
TRUTHS = {"true": 1.0, "false": 0.0}
#: Words that can be categories here, but that `pandas.read_csv` takes for missing.
LOST_TO_PANDAS = ("NA", "None")

_FULL_WIDTH = str.maketrans("０１２３４５６７８９．－", "0123456789.-")
_NEGATIVE = re.compile(r"\((.+)\)|(.*[0-9])-")
_MONEY = re.compile(r"(-?)[$€£¥₹]\s?(.+)|(.+?)\s?[$€£¥₹]")


def class_name(value: object) -> str:
    """Return one spelling for a class or category, so that 1, 1.0 and "1" are the same.

    >>> [class_name(value) for value in (1.0, "+1", "0.50", "TRUE", "cat")]
    ['1', '1', '0.5', 'True', 'cat']
    """
    text = str(value)
    if text.lower() in TRUTHS:
        return text.title()
    if (number := plain_number(text)) is None:
        return unicodedata.normalize("NFKC", text)
    if text.lstrip("-").isdecimal() and abs(number) >= 2**53:
        return text
    return f"{number + 0.0:.17g}" if number.is_integer() else repr(number)


def class_order(name: str) -> tuple[float, str]:
    """Return a key that sorts numbers by their value, and words after them.

    >>> sorted(["b", "10", "1.5", "-2", "2", "a"], key=class_order)
    ['-2', '1.5', '2', '10', 'a', 'b']
    """
    number = plain_number(name)
    return math.inf if number is None else number, name


def bare_number(text: str) -> str:
    """Return a number from accounts, such as $5, (5) or 5-, without its currency and with its minus in front."""
    text = text.translate(_FULL_WIDTH)
    if match := _NEGATIVE.fullmatch(text):
        text = "-" + (match[1] or match[2])
    return "".join(filter(None, match.groups())) if (match := _MONEY.fullmatch(text)) else text


def plain_number(text: str) -> float | None:
    """Return the value of a finite number as programs write it, or None for any other text."""
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) and "_" not in text else None
