"""Loops over an array: parallel ones, and ones that only nearly are."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from program import block, indent, removable

from . import statements
from .accumulators import PRIVATE, accumulator
from .control import COUNTED, SHORTENED, UNCOUNTED
from .declarations import ALIASES
from .expressions import Writer
from .forms import Form, fill
from .places import EXTENTS, Access, Place, Scope, roots_of

MOST_TRIPS = 2000


def divisible(scope: Scope) -> list[Place]:
    return [
        place
        for place in scope.having(Access.WRITE)
        if place.shape and scope.trips * EXTENTS[place.shape[0]] <= MOST_TRIPS
    ]


def choose_arrays(writer: Writer, scope: Scope) -> list[Place]:
    """Arrays that do not overlap and have as many elements as the first."""
    arrays = [writer.pick(divisible(scope))]
    for place in divisible(scope):
        fits = place.shape[0] == arrays[0].shape[0]
        if fits and not place.roots & roots_of(arrays) and writer.dice.chance(0.4):
            arrays.append(place)
    return arrays


@dataclass
class Loop:
    writer: Writer
    outside: Scope
    arrays: Sequence[Place]
    before: list[str] = field(default_factory=list)
    clauses: list[str] = field(default_factory=list)
    start: list[str] = field(default_factory=list)
    end: list[str] = field(default_factory=list)
    results: list[Place] = field(default_factory=list)

    def enter(self, header: Form | None, end: str) -> None:
        assert header
        writer, extent = self.writer, self.arrays[0].shape[0]
        self.counter = writer.name("i")
        fixed = self.outside.only(p for p in self.outside.places if not p.roots)
        step = f"1 + {writer.value(fixed)} % 2"
        # Few containers have only begin() and end().
        kind = "Range" if writer.dice.chance(0.02) else "Sized"
        holes = {"n": self.counter, "end": end, "step": step, "range": kind}
        self.header, [index] = fill(header, writer, self.outside, **holes)
        self.divide(index.text, extent)

    def divide(self, index: str, extent: str) -> None:
        slot = self.writer.dice.one_of(
            *[index] * 6, f"{extent} - 1 - {index}", f"{index} * 7 % {extent}"
        )
        self.sink = self.arrays[0].at(slot)
        number = Place(f"(unsigned){index}", Access.VALUE)
        self.inside = self.outside.plus([number]).divided(self.arrays, slot)

    def counted(self, changed: frozenset[str]) -> None:
        """The limit reads nothing with a root in `changed`."""
        end = self.arrays[0].shape[0]
        if self.writer.dice.chance(0.25):
            end = (
                f"(int)(1 + {self.writer.value(self.outside.without(changed))} % {end})"
            )
        self.enter(COUNTED.choose(self.writer, self.outside), end)

    def accumulate(self, parallel: bool, on_host: bool) -> None:
        made = accumulator(self.writer, self.inside, parallel)
        self.clauses += [made.clause] if parallel else []
        self.end += made.update
        if on_host:
            self.writer.before.append(made.declaration)
            self.writer.results.append(made.result)
            if parallel:
                self.writer.clauses.append(f"copy({made.name})")
        else:
            self.before.append(made.declaration)
            self.results.append(made.result)

    def body(self, most: int = 0) -> list[str]:
        writer, inside = self.writer, self.inside
        nested = self.sink.shape and divisible(inside) and not (self.start or self.end)
        if nested and not most and writer.dice.chance(0.3):
            return ordered(writer, inside, alone=True)[0]
        # A short body is the likeliest to be taken for independent.
        most = most or writer.dice.one_of(0, 0, 1, 1, 2, 3)
        code = statements.body(writer, inside, self.sink, most)
        return [*self.start, *code, *self.end]

    def finish(self, directive: str, most: int = 0) -> "statements.Made":
        *setup, header = self.header
        code = self.body(most)
        if not self.writer.cxx and self.writer.dice.chance(0.05):
            # In C the body's block may declare the counter's name again.
            kept, sink = (
                self.writer.name("v"),
                self.writer.narrow(self.sink, self.inside),
            )
            again = [f"unsigned *{kept} = &{sink.text};", f"int {self.counter} = 5;"]
            code += removable([*again, f"*{kept} += {self.counter};"])
        pragma = [" ".join(["#pragma acc", directive, *self.clauses]).rstrip()]
        lines = [*self.before, *setup, *pragma[: bool(directive)], *block(header, code)]
        return lines, self.results


def alias_of_scalar(writer: Writer, scope: Scope) -> "statements.Made":
    variables = [place for place in scope.places if place.is_variable]
    if not variables or writer.dice.chance(0.7):
        return [], []
    return statements.declare(ALIASES, writer, scope.only([writer.pick(variables)]))


def ordered(writer: Writer, scope: Scope, alone: bool = False) -> "statements.Made":
    """The compiler may run it in parallel, unless it sees what is in the way."""
    dice = writer.dice
    declaration, aliases = ([], []) if alone else alias_of_scalar(writer, scope)
    scope = scope.plus(aliases)
    loop = Loop(writer, scope, choose_arrays(writer, scope), before=declaration)
    extent = loop.arrays[0].shape[0]
    changing = [place for place in scope.places if place.changes]
    scalars = [place for place in changing if not place.shape]
    leaked = roots_of(aliases) | roots_of(
        writer.pick(scalars if scalars and dice.chance(0.8) else changing)
        for _ in range(dice.one_of(0, 1, 1, 2))
    )

    directive, style = "", 1.0 if alone else dice.random()
    if style < 0.2:
        loop.enter(UNCOUNTED.choose(writer, scope), extent)
    elif style < 0.27:
        shorten(loop, extent)
    elif style < 0.32:
        loop.enter(Form("int $n;\nfor ($n = 0; $n < $end; $n++)", value="$n"), extent)
        last = f"(unsigned){loop.counter}"
        loop.results.append(Place(last, Access.VALUE, frozenset([loop.counter])))
    else:
        loop.counted(roots_of(changing))
        if scope.directives and dice.chance(0.25):
            directive = dice.one_of("loop auto", "loop auto", "loop seq")

    restored = [place for place in scope.places if place.roots & leaked]
    jumps = ("continue",) if directive or alone else (*scope.jumps, "break", "continue")
    loop.inside = replace(loop.inside.plus(restored), jumps=jumps)
    if directive:
        levels = tuple(level for level in scope.levels if level != "gang")
        loop.inside = replace(loop.inside, levels=levels, irreducible=leaked)
    writable = [p for p in restored if p.access is Access.WRITE and not p.shape]
    if writable and dice.chance(0.5):
        # This makes it look like a temporary or a sum, until an alias reads it.
        target, operator = dice.choice(writable), dice.one_of("=", "=", "+=")
        value = writer.value(loop.inside.without(target.roots))
        loop.start += removable([f"{target.text} {operator} {value};"])
    if aliases:
        loop.end += statements.observe(writer, loop.inside, loop.sink, aliases)
    outermost = "gang" in scope.levels and scope.directives
    if (outermost or not alone) and dice.chance(0.3):
        loop.accumulate(False, on_host=outermost and (alone or dice.chance(0.5)))
    return loop.finish(directive)


def shorten(loop: Loop, extent: str) -> None:
    writer, limit = loop.writer, loop.writer.name("limit")
    form = SHORTENED.choose(writer, loop.outside)
    assert form
    lines, [lower] = fill(form, writer, loop.outside, n=limit, end=extent)
    loop.before += lines
    loop.enter(Form("for (unsigned $n = 0; $n < $end; $n++)", value="$n"), limit)
    loop.end += [f"if ({writer.value(loop.inside)} % 8 == 0)", f"  {lower.text};"]


def parallel(
    writer: Writer,
    scope: Scope,
    construct: str = "loop",
    arrays: Sequence[Place] = (),
    most: int = 0,
) -> "statements.Made":
    """Given `arrays`, it is the loop over the gangs of a `parallel` region."""
    dice, outermost = writer.dice, "gang" in scope.levels
    taken = 1 if arrays or dice.chance(0.4) else len(scope.levels)
    named = [level for level in scope.levels[:taken] if dice.chance(0.6)]
    named = sorted({*named, scope.levels[taken - 1]}, key=scope.levels.index)
    if dice.chance(0.25):
        # Only the outermost of these is sure to leave the other levels free.
        named, taken = [], 1 if outermost else len(scope.levels)
    loop = Loop(writer, scope, arrays or choose_arrays(writer, scope))
    loop.clauses = [*named, *["independent"] * scope.in_kernels]

    variables = [p for p in scope.without(scope.irreducible).places if p.is_variable]
    reduced = dice.sample(
        variables, bool(variables) and not outermost and dice.chance(0.3)
    )
    loop.outside = scope.without(roots_of(reduced) - roots_of(loop.arrays))
    loop.counted(roots_of(loop.arrays))
    loop.inside = replace(loop.inside, levels=scope.levels[taken:], jumps=("continue",))
    for variable in reduced:
        if not variable.roots & roots_of(loop.arrays):
            loop.clauses.append(f"reduction(^:{variable.text})")
            loop.end.append(f"{variable.text} ^= {writer.value(loop.inside)};")
    if dice.chance(0.2):
        name = writer.name("own")
        lines, places = fill(dice.choice(PRIVATE), writer, loop.inside, n=name)
        (writer.before if outermost else loop.before).append(lines[0])
        loop.start.append(lines[1])
        loop.clauses.append(f"private({dice.one_of(name, name, f'{name}, {name}')})")
        loop.inside = loop.inside.plus(places)
    if dice.chance(0.4):
        loop.accumulate(True, on_host=outermost)
    return loop.finish(construct, most)


def through_routine(writer: Writer, scope: Scope) -> "statements.Made":
    """The loop is in a routine, and its body is a lambda."""
    level = writer.dice.choice([level for level in scope.levels if level != "gang"])
    loop = Loop(writer, scope, choose_arrays(writer, scope))
    index, extent = writer.name("i"), loop.arrays[0].shape[0]
    loop.divide(index, extent)
    levels = scope.levels[scope.levels.index(level) + 1 :]
    loop.inside = replace(
        loop.inside, levels=levels, directives=False, jumps=("return",)
    )
    head, code = f"[&](int {index}) {{", indent(loop.body())
    if writer.dice.chance(0.6):
        return [f"each_{level}({extent}, {head}", *code, "});"], []
    name = writer.name("f")
    return [
        f"auto {name} = {head}",
        *code,
        "};",
        f"each_{level}({extent}, {name});",
    ], []
