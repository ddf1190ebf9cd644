"""Any statements, declarations and loop headers in a loop over the gangs, between
its worker and vector loops, and in the routines and lambdas that it calls."""

from dataclasses import replace

from grammar import statements
from grammar.function import Function
from grammar.loops import parallel
from grammar.places import Access, Place, Scope, read_only, roots_of
from program import Case, Dice, block, indent

LEVELS = ("gang", "worker", "vector")


def sizes(dice: Dice) -> list[str]:
    return [
        f"{clause}({dice.choice(choices)})"
        for clause, choices in (
            ("num_gangs", (1, 2, 5)),
            ("num_workers", (1, 2, 4)),
            ("vector_length", (1, 32, 32, 64)),
        )
        if dice.chance(0.3)
    ]


def launched(function: Function, arrays: list[Place]) -> list[str]:
    """The loop is in a template, and its body is a lambda made on the host."""
    scope = Scope(
        (*function.pointers, Place("(unsigned)team", Access.VALUE)), LEVELS[1:]
    )
    inside = scope.divided(arrays, "team")
    code = statements.body(function.writer, inside, arrays[0].at("team"), most=5)
    return [
        f"#pragma acc data {' '.join(function.sections)}",
        "each_gang(FEW, [=](int team) {",
        *indent(code),
        "});",
    ]


def region(function: Function, arrays: list[Place]) -> list[str]:
    writer, dice = function.writer, function.dice
    kind = dice.one_of(*["parallel"] * 8, "kernels", "serial")
    places = (*function.variables, *function.pointers)
    scope = Scope(places, LEVELS, directives=True, in_kernels=kind == "kernels")

    # Every gang runs what stands before the loop, so that changes only its own data.
    shared = Scope(tuple(read_only(scope.without(roots_of(arrays)).places)))
    first, declared = statements.statements(writer, shared, dice.one_of(0, 0, 0, 1, 2))
    scope = replace(scope.plus(declared), directives=True)
    [directive, *loop], _ = parallel(writer, scope, arrays=arrays, most=5)

    clauses = [*writer.clauses, *(sizes(dice) if kind != "serial" else [])]
    construct = [f"#pragma acc data {' '.join(function.sections)}"]
    if dice.chance(0.7):
        construct, clauses = [], [*function.sections, *clauses]
    if not first and dice.chance(0.7):
        combined = directive.replace("acc loop", f"acc {kind} loop")
        return [*construct, " ".join([combined, *clauses]), *loop]
    construct.append(" ".join([f"#pragma acc {kind}", *clauses]))
    if first:
        return [*construct, *block("", [*first, directive, *loop])]
    between = ["#pragma acc cache(in[0:ROW])"] * dice.chance(0.3)
    return [*construct, *between, directive, *loop]


def make_teams(number: int, dice: Dice, cxx: bool) -> Case:
    function = Function(number, dice, cxx, budget=dice.randint(5, 11))
    in_lambda = cxx and dice.chance(0.1)
    shapes = [("FEW", "ROW"), *[("FEW",)] * dice.chance(0.6)]
    shapes += [("FEW", "FEW", "ROW")] * dice.chance(0.4)
    arrays = [function.array(*shape, may_be_member=not in_lambda) for shape in shapes]
    if in_lambda:
        return function.case(launched(function, arrays))
    function.declare_variables(dice.one_of(0, 0, 1), aliases=0)
    return function.case(region(function, arrays))
