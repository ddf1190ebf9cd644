"""Expressions of type `unsigned`. At most one part of each has a side effect."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from program import Dice

from .places import EXTENTS, Access, Place, Scope

EFFECTS = (
    "{cell}++",
    "--{cell}",
    "({cell} += {value})",
    "({cell} = {value})",
    "bump(&{cell})",
    "bump_const(&{cell})",
    "({cell}++, {value})",
    "({{ {cell} ^= 5; {value}; }})",
)
CXX_EFFECTS = (
    "twice({cell})",
    "Guard(&{cell}).value",
    "Derived<Guard>(&{cell}).value",
    "Ticket{{&{cell}}}.value",
    "Random(bump(&{cell})).next()",
    "by_value(Copied{{&{cell}}})",
    "(unsigned)Tap{{{cell}}}",
    "[&] {{ return {cell} += 3; }}()",
)


@dataclass
class Writer:
    """The state of one case while it is written."""

    number: int
    dice: Dice
    cxx: bool
    budget: int = 0
    """The statements that may still be made."""
    names: int = 0
    routines: list[str] = field(default_factory=list)
    # What a loop over the gangs needs around its construct.
    before: list[str] = field(default_factory=list)
    clauses: list[str] = field(default_factory=list)
    results: list[Place] = field(default_factory=list)

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def pick(self, places: Sequence[Place]) -> Place:
        """Prefers the latest, so that what is declared gets used."""
        return self.dice.choice(places[-3:] if self.dice.chance(0.6) else places)

    def narrow(self, place: Place, scope: Scope, rank: int = 0) -> Place:
        """Subscripts by what never changes, so the result has a fixed address."""
        fixed = [other.text for other in scope.places if not other.roots]
        while len(place.shape) > rank:
            extent = place.shape[0]
            index = str(self.dice.one_of(0, 1, EXTENTS[extent] - 1))
            if fixed and self.dice.chance(0.4):
                index = f"({self.dice.choice(fixed)} + {index}) % {extent}"
            place = place.at(index)
        return place

    def value(self, scope: Scope) -> str:
        places = scope.having(Access.VALUE, Access.READ, Access.WRITE)
        if not places or self.dice.chance(0.05):
            return f"{self.dice.randrange(99)}u"
        first = self.narrow(self.pick(places), scope).text
        if self.dice.chance(0.6):
            return first
        form = self.dice.one_of("({} + {})", "mix({}, {})", "({} * 3 ^ {})")
        return form.format(first, self.narrow(self.pick(places), scope).text)

    def effect(self, scope: Scope) -> tuple[str, frozenset[str]]:
        """Also returns the roots that the rest of the expression must avoid."""
        dice = self.dice
        places = scope.having(Access.WRITE, Access.CALL)
        if not places:
            return self.value(scope), frozenset()
        place = self.narrow(self.pick(places), scope)
        value = self.value(scope.without(place.roots))
        if place.access is Access.CALL:
            text = place.text.replace("$arg", value)
        else:
            forms = CXX_EFFECTS if self.cxx and dice.chance(0.5) else EFFECTS
            text = dice.choice(forms).format(cell=place.text, value=value)
        if dice.chance(0.15):
            form = dice.one_of("({} % 2 ? {} : 1u)", "(unsigned)({} % 2 || {})")
            text = form.format(self.value(scope), text)
        return text, place.roots

    def expression(self, scope: Scope) -> tuple[str, frozenset[str]]:
        if self.dice.chance(0.4):
            return self.effect(scope)
        return self.value(scope), frozenset()

    def summary(self, places: Sequence[Place], scope: Scope) -> list[str]:
        """Reads each object in one way only, which may be the most hidden one."""
        ways: dict[frozenset[str], list[Place]] = {}
        for place in places:
            if place.access is not Access.CALL:
                ways.setdefault(place.roots, []).append(place)
        terms = []
        for choices in ways.values():
            place = self.narrow(self.dice.choice(choices), scope, rank=1)
            if place.shape == ("ROW",) and place.addressable and self.dice.chance(0.5):
                terms.append(f"total(&{place.at('0').text})")
            else:
                terms.append(self.narrow(place, scope).text)
        return terms
