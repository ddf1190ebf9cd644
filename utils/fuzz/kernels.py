"""Any statements in `kernels`, on variables that the host has other names for, and
reads afterwards in ways that are easy to miss."""

from grammar import statements
from grammar.control import ROUNDS
from grammar.forms import Form, Forms, fill
from grammar.function import Function
from grammar.loops import ordered
from grammar.places import Access, Place, Scope, roots_of
from program import Case, Dice, block, removable

MAPPED_ALIASES = Forms(
    both=[
        Form("unsigned *$n = &$c;\npresent($n[0:1])", write="(*$n)"),
        Form("const unsigned *$n = &$c;\npresent($n[0:1])", read="(*$n)"),
        Form("unsigned *$n = unconst(&$row);\npresent($n[0:ROW])", write="$n[@]"),
    ],
    c=[],
    cxx=[
        Form("unsigned &$n = $c;\n", write="$n"),
        Form("const unsigned &$n = *unconst(&$c);\n", read="$n"),
    ],
)
"""Made on the host for data that will be present; then the region's clause."""

# A scalar goes from 1 to ROW in a region. Only a clause or a type reads it.
GROWTH = (
    "$n = k + 1;",
    "$n += k > 0;",
    "if (k + 1 > $n)\n  $n = k + 1;",
    "if (k == 7)\n  $n = ROW;",
)
UNSEEN_READS = (
    "#pragma acc update self($n_a[0:$n])",
    "#pragma acc update self($n_a[$n - 1:1])",
    "#pragma acc update self($n_a) if($n > 1)",
    "#pragma acc update self($n_a)\n#pragma acc parallel loop copy($n_b[0:$n])\n"
    "for (int k = 0; k < ROW; k++)\n  $n_b[k]++;",
    "#pragma acc update self($n_a)\n#pragma acc serial firstprivate($n)\n$n_b[1] = $n;",
)
ARRAY_SIZES = (
    "result += sizeof(char[$n]);",
    "{\n  char room[$n];\n  result += sizeof room;\n}",
    "{\n  typedef char room[$n];\n  result += sizeof(room);\n}",
    "result += (char *)((char (*)[$n])pool + 1) - (char *)pool;",
)


def unseen_read(dice: Dice, cxx: bool) -> str:
    read = dice.choice(UNSEEN_READS)
    if not cxx and dice.chance(0.4):
        read = "#pragma acc update self($n_a)\n" + dice.choice(ARRAY_SIZES)
    steps = ["$n_a[k] = seed + k;", *dice.choice(GROWTH).split("\n")]
    loop = block("for (int k = 0; k < ROW; k++)", steps)
    return "\n".join(
        [
            "int $n = 1;",
            "unsigned $n_a[ROW] = {0}, $n_b[ROW] = {0};",
            "#pragma acc data copyin($n_a)",
            *block("", ["#pragma acc kernels", *loop, *read.split("\n")]),
            "result += $n_a[ROW - 1] + total($n_b);",
        ]
    )


def guarded_subscript(dice: Dice) -> str:
    """Past the element that ends the search, the subscript is out of range."""
    last = dice.randrange(30)
    probe = f"in[k <= {last} ? k : 1 << 28] * 0 + k"
    start, step = dice.one_of(
        (1, f"$n = $n && {probe} != {last};"),
        (0, f"$n = $n || {probe} == {last};"),
        (1, f"$n = $n ? {probe} != {last} : 0;"),
        (0, f"if (!$n)\n    $n |= {probe} == {last};"),
    )
    return (
        f"{dice.one_of('int', 'bool')} $n = {start};\n"
        "#pragma acc kernels copyin(in[0:ROW])\n"
        f"for (int k = 0; k < ROW; k++)\n  {step}\nresult += $n;"
    )


def empty_nest(dice: Dice) -> str:
    """It touches nothing, so its pointer need not be present."""
    rows, columns = dice.one_of(("$n", "ROW"), ("FEW", "$n"), ("$n", "$n"))
    element = dice.one_of(f"i * {columns} + j", f"j * {rows} + i", "i + j", "i * ROW")
    return (
        "int $n = seed / 1000;\nunsigned *$n_a = pool + ROW;\n"
        f"#pragma acc {dice.one_of('kernels', 'serial', 'serial loop')}\n"
        f"for (int i = 0; i < {rows}; i++)\n  for (int j = 0; j < {columns}; j++)\n"
        f"    $n_a[{element}] += 1;"
    )


def sequel(function: Function) -> list[str]:
    """A small second region, for what the grammar cannot arrange by chance."""
    dice, writer = function.dice, function.writer
    codes = [unseen_read(dice, writer.cxx), guarded_subscript(dice), empty_nest(dice)]
    [code] = dice.choices([*codes, ""], [3, 1, 1, 20])
    return fill(Form(code), writer, Scope())[0] if code else []


def region(function: Function, sink: Place) -> list[str]:
    writer, dice = function.writer, function.dice
    places = (*function.pointers, *function.variables)
    scope = Scope(places, ("gang", "worker", "vector"), True, in_kernels=True)
    data, clauses = list(function.sections), []
    if dice.chance(0.25):
        # A member that is present would leave its object only partly so.
        targets = scope.without(frozenset(function.members))
        form = MAPPED_ALIASES.choose(writer, targets)
        assert form
        [declaration, clause], aliases = fill(form, writer, targets)
        function.lines.append(declaration)
        scope, clauses = scope.plus(aliases), [clause]
        roots = aliases[0].roots & roots_of(function.variables)
        data += [f"copy({root})" for root in roots]

    if dice.chance(0.35):
        code, _ = ordered(writer, scope, alone=True)
        if dice.chance(0.4 if code[0].startswith("#pragma") else 0.1):
            code.insert(0, "#pragma acc cache(in[0:ROW])")
    else:
        # The last store makes sure of a launch.
        code = statements.body(writer, scope, sink, most=dice.randint(2, 4))
        code = block("", code)
    construct = [f"#pragma acc data {' '.join(data)}"]
    if not clauses and dice.chance(0.6):
        construct, clauses = [], data
    kernels = " ".join(["#pragma acc kernels", *clauses, *writer.clauses])
    if construct and "cache" in code[0]:
        # A loop that got away from its construct must meet stale data.
        return [*construct, *block("", [kernels, *code])]
    return [*construct, kernels, *code]


def make_kernels(number: int, dice: Dice, cxx: bool) -> Case:
    function = Function(number, dice, cxx, budget=dice.randint(3, 7))
    writer = function.writer
    for shape in dice.sample([("ROW",), ("FEW", "ROW"), ("FEW",)], dice.randint(0, 2)):
        function.array(*shape)
    sink = function.array("ROW")
    function.declare_variables(dice.randint(1, 2), aliases=dice.one_of(0, 1, 1, 2))
    code = region(function, sink)
    if dice.chance(0.2):
        # The next round reads what this one left.
        host = Scope((*function.variables, *function.hidden))
        result = Place("result", Access.WRITE)
        code = (
            removable(statements.observe(writer, Scope(), result, host.places)) + code
        )
        code = statements.around(ROUNDS.both[1], writer, host, lambda _: code)
    return function.case(code, sequel(function))
