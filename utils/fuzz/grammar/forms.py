"""A form is code with holes, and the places that it declares.

| Hole           | Is filled with                                        |
|----------------|-------------------------------------------------------|
| `$n`           | A new name                                            |
| `$v`           | A value, a new one each time                          |
| `$e`           | An expression that may have a side effect             |
| `$c`, `$c2`    | An `unsigned` that may be written                     |
| `$r`           | One that may be read, and has an address              |
| `$row`, `$row2`| The first of ROW elements that may be written         |
| `$source`      | The first of ROW that may be read                     |
| `$body`        | Statements                                            |
"""

import re
from collections.abc import Sequence

from .expressions import Writer
from .places import Access, Place, Scope, roots_of

HOLE = re.compile(r"\$([a-z]+2?)")
OPERANDS = {
    "c": (0, [Access.WRITE]),
    "c2": (0, [Access.WRITE]),
    "r": (0, [Access.READ, Access.WRITE]),
    "row": (1, [Access.WRITE]),
    "row2": (1, [Access.WRITE]),
    "source": (1, [Access.READ, Access.WRITE]),
}
"""The rank and the access that each needs."""


class Form:
    """Each keyword names an access, and lists places, separated by `;`."""

    def __init__(self, code: str, **places: str) -> None:
        self.code = code
        self.places = [
            (Access(access), text.strip())
            for access, texts in places.items()
            for text in texts.split(";")
        ]
        self.holes = list(dict.fromkeys(HOLE.findall(code)))


class Forms:
    def __init__(self, both: Sequence[Form], c: Sequence[Form], cxx: Sequence[Form]):
        self.both, self.c, self.cxx = both, c, cxx

    def choose(self, writer: Writer, scope: Scope) -> Form | None:
        own = self.cxx if writer.cxx else self.c
        fitting = [
            form
            for form in (*self.both, *own, *own)
            if all(candidates(hole, scope) for hole in form.holes if hole in OPERANDS)
        ]
        return writer.dice.choice(fitting) if fitting else None


def candidates(hole: str, scope: Scope) -> list[Place]:
    rank, accesses = OPERANDS[hole]
    return [p for p in scope.having(*accesses) if not rank or p.shape[-1:] == ("ROW",)]


def fill(
    form: Form, writer: Writer, scope: Scope, **given: str
) -> tuple[list[str], list[Place]]:
    """The places that it declares may overlap those of its operands."""
    operands = {
        hole: writer.narrow(writer.pick(candidates(hole, scope)), scope, rank)
        for hole, (rank, _) in OPERANDS.items()
        if hole in form.holes
    }
    texts = {hole: place.at("0").text for hole, place in operands.items()}
    texts |= {"n": writer.name("v"), **given}
    if "e" in form.holes:
        texts["e"], changed = writer.expression(scope)
        scope = scope.without(changed)

    def filled(text: str) -> str:
        return HOLE.sub(
            lambda m: writer.value(scope) if m[1] == "v" else texts.get(m[1], m[0]),
            text,
        )

    roots = roots_of(operands.values()) or frozenset([texts["n"]])
    places = [
        Place(filled(text), access, roots, ("FEW", "ROW")[2 - text.count("@") :])
        for access, text in form.places
    ]
    return filled(form.code).split("\n"), places
