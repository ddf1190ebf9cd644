"""Variables that belong to one loop: reductions, atomics and private data."""

from dataclasses import dataclass

from .expressions import Writer
from .forms import Form, fill
from .places import Place, Scope


@dataclass(frozen=True)
class Kind:
    """`$x` is a value of the iteration. Without a clause the loop stays valid."""

    declaration: str
    clause: str
    update: str
    result: str = "$n"
    cxx: bool = False


SHARED = (
    Kind("unsigned $n = 5;", "reduction(+:$n)", "$n += $x;"),
    Kind("unsigned $n = 0;", "reduction(max:$n)", "if ($x > $n)\n  $n = $x;"),
    Kind("int $n = 1;", "reduction(&&:$n)", "$n = $n && $x % 64;"),
    Kind("double $n = 0;", "reduction(max:$n)", "$n = fmax($n, $x % 999);"),
    Kind(
        "struct pair $n = {1, 2};",
        "reduction(+:$n)",
        "$n.x += $x;\n$n.y++;",
        "mix($n.x, $n.y)",
    ),
    Kind("unsigned $n[2] = {1};", "reduction(^:$n)", "$n[$x % 2] ^= $x;", "$n[1]"),
    Kind(
        "unsigned $n[2] = {7};", "reduction(+:$n[1])", "$n[1] += $n[0] + $x;", "$n[1]"
    ),
    Kind(
        "unsigned $n[4] = {7, 0, 0, 9};",
        "reduction(+:$n[1:2])",
        "$n[1 + $x % 2] += $n[$x % 2 * 3];",
        "mix($n[1], $n[2])",
    ),
    Kind(
        "unsigned $n[2][2] = {{1}};",
        "reduction(+:$n[0:2][0:2])",
        "$n[$x % 2][$x / 2 % 2]++;",
        "mix($n[0][0], $n[1][1])",
    ),
    Kind("unsigned $n = 0;", "", "#pragma acc atomic\n$n += $x;"),
    Kind("bool $n = 0;", "", "#pragma acc atomic update\n$n += 1;"),
    Kind(
        "Heir $n = {{1, 2}, 3};",
        "reduction(+:$n)",
        "$n.y += $x;\n$n.z++;",
        "mix($n.y, $n.z)",
        cxx=True,
    ),
    Kind(
        "unsigned $n_a = 1, &$n = $n_a;", "reduction(+:$n)", "$n += $x;", "$n_a", True
    ),
)
IN_ORDER = (
    Kind("unsigned $n = 0;", "", "$n = $x;"),
    Kind("unsigned $n = 0;", "", "if ($x % 3 == 0)\n  $n = $x;"),
    Kind("double $n = NAN;", "", "$n = fmin($n, $x % 999);", "($n == $n ? $n : 1000)"),
    Kind("int $n = 1;", "", "$n = $n && $e % 8;"),
    Kind("int $n = 0;", "", "$n = $n || $e % 8 == 0;"),
)
"""Those that need the iterations to look as if they ran in order."""

PRIVATE = (
    Form("unsigned $n;\n$n = $v;", write="$n"),
    Form("struct pair $n;\n$n = make_pair($v);", write="$n.x; $n.y"),
    Form("unsigned $n[2];\n$n[0] = $n[1] = $v;", write="$n[0]; $n[1]"),
    Form("unsigned $n[ROW];\nramp($n, $v);", write="$n[@]"),
)
"""The first line comes before the loop, and the second starts its body."""


@dataclass
class Accumulator:
    name: str
    declaration: str
    clause: str
    update: list[str]
    result: Place


def accumulator(writer: Writer, inside: Scope, parallel: bool) -> Accumulator:
    kinds = SHARED if parallel else SHARED + IN_ORDER * 2
    kind = writer.dice.choice(
        [
            kind
            for kind in kinds
            if (writer.cxx or not kind.cxx)
            and (inside.directives or "#" not in kind.update)
        ]
    )
    name = writer.name("sum")
    form = Form(f"{kind.declaration}\n{kind.clause}\n{kind.update}", value=kind.result)
    lines, [result] = fill(form, writer, inside, n=name, x=writer.value(inside))
    result = Place(f"(unsigned){result.text}", result.access, result.roots)
    return Accumulator(name, lines[0], lines[1], lines[2:], result)
