"""Any text as ASCII that pdfLaTeX sets with no package."""

import re
import unicodedata

_TEXT = {
    **{character: "\\" + character for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": "{}`",
    # After the end of a row, these two would be read as its options.
    "[": "{[}",
    "*": "{*}",
    "]": "{]}",
    "–": "--",
    "—": "---",
    "‘": "{}`",
    "’": "'",
    "“": "{}``",
    "”": "''",
    "…": r"\dots{}",
    "§": r"\S{}",
    "£": r"\pounds{}",
    **{letter: f"{{\\{name}}}" for letter, name in zip("ßøØłŁı", ("ss", "o", "O", "l", "L", "i"), strict=True)},
    **{letter: f"{{\\{name}}}" for letter, name in zip("æÆœŒ", ("ae", "AE", "oe", "OE"), strict=True)},
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)
_GREEK = (
    "αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu µmu νnu ξxi πpi ρrho "
    "σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega "
    "ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega"
)
_SIGNS = (
    "≤leq ≥geq ≠neq ≈approx ≡equiv ∼sim ∝propto ≪ll ≫gg ×times ·cdot ÷div ±pm √surd ∞infty ∈in ∑sum ∏prod ∫int "
    "∂partial ∇nabla ∪cup ∩cap ⊂subset ⊆subseteq ∅emptyset ¬neg ∧wedge ∨vee ∀forall ∃exists →rightarrow ←leftarrow "
    "↔leftrightarrow ↑uparrow ↓downarrow ⌈lceil ⌉rceil ⌊lfloor ⌋rfloor ⟨langle ⟩rangle ‖Vert ℓell •bullet †dagger"
)
_MATHEMATICS = {
    **{entry[0]: "\\" + entry[1:] for entry in f"{_GREEK} {_SIGNS}".split()},
    # TeX has no name for a Greek letter that looks like a Latin one.
    **{greek: rf"\mathrm{{{latin}}}" for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)},
    "−": "-",
    "′": "{}'",
    "°": r"^{\circ}",
    "½": r"\frac{1}{2}",
    "¼": r"\frac{1}{4}",
    "¾": r"\frac{3}{4}",
}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}
# In the product's own sentences: a letter that stands for a quantity, and a number such as 1e-9.
_NOTATION = re.compile(
    r"(?<![^\s(/·])(?P<letter>[ghjklmnprsN])(?![^\s,.;:)/])|(?<![\w.])(?P<digits>\d+(?:\.\d+)?)e(?P<power>-?\d+)\b"
)


def escape(text: str) -> str:
    r"""Escape text so that TeX prints it literally. A character that pdfLaTeX lacks appears as its code point.

    >>> print(escape("δ ≤ 5% of R², Bégin_2"))
    $\delta$ $\leq$ 5\% of R$^{2}$, B{\'e}gin\_2
    """
    tidied = unicodedata.normalize("NFC", re.sub(r"\s+", " ", text))
    # TeX would join two hyphens into a dash.
    return "-{}".join("".join(map(_escape_character, part)) for part in re.split(r"-(?=-)", tidied))


def prose(text: str) -> str:
    r"""Escape text as `escape` does, but set the product's notation as mathematics.

    >>> print(prose("l = 500 at 1e-9"))
    $l$~=~500 at $10^{-9}$
    """
    parts, done = [], 0
    for match in _NOTATION.finditer(text):
        parts += [escape(text[done : match.start()]), f"${match['letter'] or power(match['digits'], match['power'])}$"]
        done = match.end()
    return "".join([*parts, escape(text[done:])]).replace(" = ", "~=~")


def mathematics(text: str) -> str:
    r"""Return a symbol or a short claim as LaTeX, for use within mathematics. Words and names stay upright.

    >>> print(mathematics("true risk ≤ φ(h, n, δ)"))
    \mbox{true risk} \leq \varphi (h, n, \delta )
    """

    def typeset(match: re.Match[str]) -> str:
        part = match[0]
        if len(part) > 1:
            return rf"\mbox{{{escape(part)}}}"
        if part.isascii() and (part.isalnum() or part in "()+,./"):
            return part
        escaped = _escape_character(part)
        return f"{escaped[1:-1]} " if escaped.startswith("$") else rf"\mbox{{{escaped}}}"

    return " ".join(re.sub(r"[A-Za-z_][A-Za-z0-9_]+(?: [a-z]{2,})*|\S", typeset, text).split())


def power(digits: str, exponent: int | str) -> str:
    """Return digits × 10**exponent as LaTeX, for use within mathematics."""
    return f"10^{{{exponent}}}" if digits == "1" else rf"{digits}\times10^{{{exponent}}}"


def _escape_character(character: str) -> str:
    if character in _TEXT:
        return _TEXT[character]
    if character in _MATHEMATICS:
        return f"${_MATHEMATICS[character]}$"
    if " " <= character <= "~":
        return character
    apart = unicodedata.normalize("NFD", character)
    letter, mark = apart[0], apart[1:]
    if letter in _MATHEMATICS and mark == "\u0301":
        return rf"$\acute{{{_MATHEMATICS[letter]}}}$"
    if letter.isascii() and mark in _ACCENTS:
        accent = _ACCENTS[mark]
        return f"{{\\{accent} {letter}}}" if accent.isalpha() else f"{{\\{accent}{letter}}}"
    script = _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0])
    plain = unicodedata.normalize("NFKD", character).replace("−", "-")
    if script and plain.isascii():
        return f"${script}{{{plain}}}$"
    return f"{{[}}U+{ord(character):04X}{{]}}"
