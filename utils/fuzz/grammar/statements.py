"""Statements, which nest in any way at every level of parallelism."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from program import block, indent, removable

from . import loops
from .control import BRANCHES, ROUNDS
from .declarations import ALIASES, OBJECTS, SCALAR
from .expressions import Writer
from .forms import Form, Forms, fill
from .places import Access, Place, Scope, roots_of

Made = tuple[list[str], list[Place]]
"""Lines, and the places that they declare."""


def statements(writer: Writer, scope: Scope, most: int) -> Made:
    lines: list[str] = []
    declared: list[Place] = []
    for _ in range(most):
        if writer.budget <= 0:
            break
        writer.budget -= 1
        more, places = statement(writer, scope.plus(declared))
        lines += removable(more)
        declared += places
    return lines, declared


def observe(
    writer: Writer, scope: Scope, sink: Place, seen: Sequence[Place]
) -> list[str]:
    """Makes `sink` depend on what is about to go out of scope."""
    inside = scope.plus(seen)
    return [
        line
        for term in writer.summary(seen, inside) or [writer.value(inside)]
        for line in removable([f"{writer.narrow(sink, scope).text} += {term};"])
    ]


def body(
    writer: Writer, scope: Scope, sink: Place | None = None, most: int | None = None
) -> list[str]:
    most = writer.dice.randint(1, 3) if most is None else most
    lines, declared = statements(writer, scope, most)
    if not sink and (writable := scope.having(Access.WRITE)):
        sink = writer.pick(writable)
    return lines + (observe(writer, scope, sink, declared) if sink else [])


def declare(forms: Forms, writer: Writer, scope: Scope) -> Made:
    return fill(forms.choose(writer, scope) or SCALAR, writer, scope)


def assignment(writer: Writer, scope: Scope) -> Made:
    writable = scope.having(Access.WRITE)
    if not writable or writer.dice.chance(0.4):
        return [f"{writer.effect(scope)[0]};"], []
    target = writer.narrow(writer.pick(writable), scope)
    value = writer.value(scope)
    if writer.dice.chance(0.3):
        value, _ = writer.effect(scope.without(target.roots))
    return [f"{target.text} {writer.dice.one_of('=', '+=', '^=')} {value};"], []


def atomic(writer: Writer, scope: Scope) -> Made:
    target = writer.narrow(writer.pick(scope.having(Access.WRITE)), scope)
    update = f"{target.text} += {writer.value(scope.without(target.roots))};"
    if writer.dice.chance(0.5):
        return ["#pragma acc atomic", update], []
    code = f"unsigned $n;\n#pragma acc atomic capture\n$n = {update}"
    return fill(Form(code, write="$n"), writer, scope)


def jump(writer: Writer, scope: Scope) -> Made:
    condition, _ = writer.expression(scope)
    return [f"if ({condition} % 4 == 0)", f"  {writer.dice.choice(scope.jumps)};"], []


def around(
    form: Form | None,
    writer: Writer,
    scope: Scope,
    inside: Callable[[Scope], list[str]],
) -> list[str]:
    assert form
    lines, places = fill(form, writer, scope)
    return [
        filled
        for line in lines
        for filled in (
            indent(inside(scope.plus(places))) if line == "$body" else [line]
        )
    ]


def branch(writer: Writer, scope: Scope) -> Made:
    form = BRANCHES.choose(writer, scope)
    return around(form, writer, scope, lambda inner: body(writer, inner)), []


def rounds(writer: Writer, scope: Scope) -> Made:
    jumps = (*scope.jumps, "break", "continue")
    scope = replace(scope, jumps=jumps, trips=3 * scope.trips)
    form = ROUNDS.choose(writer, scope)
    return around(form, writer, scope, lambda inner: body(writer, inner)), []


def function_body(writer: Writer, scope: Scope, first: str) -> list[str]:
    """`first` is a parameter, which is also the result."""
    result = Place(first, Access.WRITE, frozenset([first]))
    scope = replace(scope, jumps=(f"return {first}",), in_kernels=False)
    return [*body(writer, scope.plus([result]), result), f"return {first};"]


def closure(writer: Writer, scope: Scope) -> Made:
    """A lambda with statements, which later code may call at any level."""
    name, first = writer.name("f"), writer.name("x")
    captured = list(dict.fromkeys(writer.pick(scope.places) for _ in range(2)))
    # Its callers may be in further loops.
    code = function_body(writer, Scope(tuple(captured), trips=40 * scope.trips), first)
    lines = [f"auto {name} = [&](unsigned {first}) {{", *indent(code), "};"]
    roots = roots_of(captured) | {name}
    if any(place.changes for place in captured):
        return lines, [Place(f"{name}($arg)", Access.CALL, roots)]
    return lines, [Place(f"{name}(3)", Access.VALUE, roots)]


def routine(writer: Writer, scope: Scope) -> Made:
    """Defines a function at a level that the caller has left, and calls it."""
    dice = writer.dice
    levels = tuple(level for level in scope.levels if level != "gang")
    levels = levels[dice.one_of(0, 0, 1, 2) :]
    first = writer.name("x")
    parameters, arguments = [f"unsigned {first}"], [writer.value(scope)]
    places = []
    reachable = scope.having(Access.READ, Access.WRITE)
    for _ in range(dice.randint(1, 3) if reachable else 0):
        place = writer.narrow(writer.pick(reachable), scope, rank=1)
        if place.shape != ("ROW",):
            place = writer.narrow(place, scope)
        name, const = writer.name("p"), "" if place.changes else "const "
        by_reference = writer.cxx and not place.shape and dice.chance(0.6)
        parameters.append(f"{const}unsigned {'&' if by_reference else '*'}{name}")
        arguments.append(("" if by_reference else "&") + place.at("0").text)
        text = name if by_reference else f"{name}[{'@' if place.shape else 0}]"
        places.append(replace(place, text=text))

    inside = Scope(tuple(places), levels, bool(levels), trips=scope.trips)
    name = writer.name("routine") + f"_{writer.number}"
    definition = block(
        f"static unsigned {name}({', '.join(parameters)})",
        function_body(writer, inside, first),
    )
    directive = [f"#pragma acc routine {levels[0]}"] if levels else []
    writer.routines += removable(directive + definition)
    call = f"{name}({', '.join(arguments)})"
    if dice.chance(0.4):
        return [f"{call};"], []
    if dice.chance(0.2):
        return block(f"if ({call} % 3)", body(writer, scope)), []
    return fill(Form(f"unsigned $n = {call};", write="$n"), writer, scope)


def statement(writer: Writer, scope: Scope) -> Made:
    can_loop = bool(loops.divisible(scope))
    parallel = can_loop and bool(scope.levels)
    choices: list[tuple[float, Callable[[Writer, Scope], Made]]] = [
        (5, lambda w, s: declare(OBJECTS, w, s)),
        (3, lambda w, s: declare(ALIASES, w, s)),
        (3, assignment),
        (0.4 * (scope.directives and bool(scope.having(Access.WRITE))), atomic),
        (1.5, branch),
        (1.5 * (scope.trips < loops.MOST_TRIPS), rounds),
        (0.7 * bool(scope.jumps), jump),
        (0.7 * (writer.cxx and bool(scope.places)), closure),
        (1.2 if scope.levels else 0.5, routine),
        ((8 if "gang" in scope.levels else 3) * can_loop, loops.ordered),
        (
            (4 if scope.in_kernels else 9) * (parallel and scope.directives),
            loops.parallel,
        ),
        (1.5 * (parallel and writer.cxx), loops.through_routine),
    ]
    weights, makers = zip(*choices, strict=True)
    made: Made = writer.dice.choices(makers, weights)[0](writer, scope)
    return made
