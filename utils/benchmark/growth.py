"""How the time of translation grows with its input, on files in the current folder."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

# Ten times the input may take this many times as long.
MOST_GROWTH = 15


def loop(parameters: str, directive: str, body: str, after: str = "") -> str:
    return (
        f"void f(int n, int m, {parameters}) {{\n#pragma acc {directive}\n"
        f"  for (int i = 0; i < n; i++) {{\n{body}  }}\n{after}}}\n"
    )


def pointers(size: int) -> str:
    """Half are written, and any two may overlap."""
    body = "".join(f"    p{k}[i] = p{k + 1}[i] + 1;\n" for k in range(0, size, 2))
    return loop(", ".join(f"double *p{k}" for k in range(size)), "kernels", body)


def branches(size: int) -> str:
    cases = "".join(
        f"      if (b[i] == {k}) a[i * m + j] += {k};\n" for k in range(size)
    )
    body = f"    for (int j = 0; j < m; j++) {{\n{cases}    }}\n"
    return loop("double *a, const int *b", "kernels", body)


def chain(size: int) -> str:
    cases = "".join(f"    if (b[i] == {k}) a[i] = {k}; else\n" for k in range(size))
    return loop("double *a, const int *b", "kernels", cases + "    a[i] = 0;\n")


def reductions(size: int, directive: str = "kernels") -> str:
    names = [f"s{k}" for k in range(size)]
    return loop(
        "double *a, " + ", ".join(f"double {name}" for name in names),
        directive.format(", ".join(names)),
        "".join(f"    s{k} += a[i] * {k};\n" for k in range(size)),
        "".join(f"  a[{k}] = s{k};\n" for k in range(size)),
    )


SHAPES: dict[str, tuple[Callable[[int], str], tuple[int, ...]]] = {
    "Pointers in a `kernels` loop": (pointers, (10, 100, 1000 - 2)),
    "Branches one after another": (branches, (10, 100, 1000)),
    "Branches in a chain of `else`": (chain, (10, 100, 1000 - 2)),
    "Reductions without a clause": (reductions, (10, 100, 1000 - 4)),
    "Reductions in a clause": (
        lambda size: reductions(size, "parallel loop reduction(+:{})"),
        (10, 100),
    ),
}


def seconds(compiler: str, text: str) -> float:
    """The least CPU time of three runs."""
    Path("growth.c").write_text(text)
    command = [compiler, "--emit=cuda", "growth.c", "-o", os.devnull]
    times = []
    for _ in range(3):
        child = subprocess.Popen(command)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            raise subprocess.CalledProcessError(child.returncode, command)
        times.append(usage.ru_utime + usage.ru_stime)
    return min(times)


def measure(compiler: str) -> None:
    print("| Input | Size | CPU seconds | Growth | Missed |\n" + "|---" * 5 + "|")
    for name, (shape, sizes) in SHAPES.items():
        before = None
        for size in sizes:
            now = seconds(compiler, shape(size))
            growth = now / before if before else 0
            print(
                f"| {'' if before else name} | {size:,} | {now:.3f} "
                f"| {f'{growth:.1f}' if before else ''} "
                f"| {'growth' if growth > MOST_GROWTH else ''} |",
                flush=True,
            )
            before = now
