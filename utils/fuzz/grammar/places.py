"""What a piece of code may read and write. This is what keeps it free of races.

Each way to reach memory is a place, and places that may overlap share a root.
A parallel loop gives each iteration one element of some arrays, hides every
other way into those, and leaves the rest to be read only:

    before the loop    a[@] and p[@] (writable), *q (into a), x (writable)
    inside it          a[i] and p[i] (writable), x (read only)
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum

EXTENTS = {"FEW": 3, "ROW": 40}
"""A row is longer than a warp."""


class Access(Enum):
    VALUE = "value"
    """Has no address."""
    READ = "read"
    WRITE = "write"
    CALL = "call"
    """An expression that takes `$arg`, and changes something."""


@dataclass(frozen=True)
class Place:
    """An `unsigned`, once each `@` of the text has become a subscript.

    Two arrays with one root and one shape are the same or do not overlap.
    """

    text: str
    access: Access
    roots: frozenset[str] = frozenset()
    shape: tuple[str, ...] = ()

    def at(self, index: str) -> "Place":
        return replace(
            self, text=self.text.replace("@", index, 1), shape=self.shape[1:]
        )

    @property
    def changes(self) -> bool:
        return self.access in (Access.WRITE, Access.CALL)

    @property
    def addressable(self) -> bool:
        return self.access in (Access.READ, Access.WRITE)

    @property
    def is_variable(self) -> bool:
        return self.access is Access.WRITE and self.roots == {self.text}


def roots_of(places: Iterable[Place]) -> frozenset[str]:
    return frozenset(root for place in places for root in place.roots)


def read_only(places: Iterable[Place]) -> list[Place]:
    return [
        replace(place, access=Access.READ) if place.changes else place
        for place in places
        if place.access is not Access.CALL
    ]


@dataclass(frozen=True)
class Scope:
    places: tuple[Place, ...] = ()
    levels: tuple[str, ...] = ()
    """Those that loops and routines may still take."""
    directives: bool = False
    """False on the host and in a lambda."""
    in_kernels: bool = False
    irreducible: frozenset[str] = frozenset()
    """Declared outside a `loop`, which would need the reduction clause too."""
    jumps: tuple[str, ...] = ()
    trips: int = 1
    """How often this code runs, at most."""

    def plus(self, places: Iterable[Place]) -> "Scope":
        return replace(self, places=(*self.places, *places))

    def only(self, places: Iterable[Place]) -> "Scope":
        return replace(self, places=tuple(places))

    def without(self, roots: frozenset[str]) -> "Scope":
        return self.only(place for place in self.places if not place.roots & roots)

    def having(self, *accesses: Access) -> list[Place]:
        return [place for place in self.places if place.access in accesses]

    def divided(self, arrays: Sequence[Place], index: str) -> "Scope":
        """For the iteration that owns element `index` of each of `arrays`."""
        owned = [
            place.at(index)
            for array in arrays
            for place in self.places
            if place.roots and place.roots <= array.roots and place.shape == array.shape
        ]
        others = read_only(self.without(roots_of(arrays)).places)
        trips = self.trips * EXTENTS[arrays[0].shape[0]]
        return replace(self, places=(*others, *owned), jumps=(), trips=trips)
