"""Any text as Markdown that shows it as it is."""

import html
import re

from vcexplore.report.writers.console import one_line

# Besides the marks themselves: what would begin a list or a rule, and what some sites make into a link or an emoji.
_MARKUP = re.compile(r"[\\`*\[\]|#~$@{}]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.|^[-+=](?!\d)", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def as_text(words: str) -> str:
    r"""Return the words as one line that Markdown shows as it is.

    >>> print(as_text("y_true | <b> *a* [x](y)"))
    y_true \| &lt;b&gt; \*a\* \[x\](y)
    """
    marked = _MARKUP.sub(r"\\\g<0>", one_line(words).strip())
    return _LIST_NUMBER.sub(r"\1\\\2", html.escape(marked, quote=False))


def backticks_around(code: str, least: int) -> str:
    """Return the backticks that can enclose the code: at least `least`, and more than any run of them in it."""
    return "`" * max(least, *(len(run) + 1 for run in re.findall("`*", code)))
