"""A random program is many small cases, each of which prints a checksum."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

T = TypeVar("T")

SIDE = 16
"""The extent of each dimension of the arrays that nests work on."""
WINDOW = 2 * SIDE**3
"""The elements that one pointer into `pool` may reach."""
BUFFERS = 4
OPEN, CLOSE = "#(", "#)"
"""Lines that mark what is removable, and that are never printed."""

PRELUDE = f"""\
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

enum {{ SIDE = {SIDE}, WINDOW = {WINDOW}, BUFFERS = {BUFFERS} }};
struct cell {{ unsigned x, y; }};
struct view {{ int pitch; unsigned *data; }};

static unsigned pool[BUFFERS * WINDOW];
static unsigned cube[SIDE][SIDE][SIDE], other_cube[SIDE][SIDE][SIDE];
static struct cell cells[WINDOW];
static int scatter[WINDOW];
static unsigned long long checksum;

static inline unsigned mix(unsigned a, unsigned b) {{ return (a ^ b >> 3) * 31 + b; }}
static inline unsigned get(const unsigned *from, long at) {{ return from[at]; }}
static inline void put(unsigned *to, long at, unsigned value) {{ to[at] = value; }}
static void keep(unsigned long long value) {{ checksum = checksum * 1000003 + value; }}

static void reset(void) {{
  checksum = 0;
  for (unsigned k = 0; k < BUFFERS * WINDOW; k++)
    pool[k] = k * 2654435761u >> 7;
  for (unsigned k = 0; k < WINDOW; k++) {{
    cells[k] = (struct cell){{3 * k + 1, k * k}};
    scatter[k] = k * 37 % 101;
  }}
  for (unsigned k = 0; k < SIDE * SIDE * SIDE; k++) {{
    cube[k / SIDE / SIDE][k / SIDE % SIDE][k % SIDE] = 7 * k;
    other_cube[k / SIDE / SIDE][k / SIDE % SIDE][k % SIDE] = k ^ 0x5a5a;
  }}
}}

static void report(int number) {{
  for (int k = 0; k < BUFFERS * WINDOW; k++)
    keep(pool[k]);
  for (int k = 0; k < WINDOW; k++)
    keep(cells[k].x + 3ull * cells[k].y);
  for (int k = 0; k < SIDE * SIDE * SIDE; k++)
    keep(cube[k / SIDE / SIDE][k / SIDE % SIDE][k % SIDE]);
  printf("%d %llx\\n", number, checksum);
  fflush(stdout);
}}
"""


@dataclass
class Case:
    """`code` defines `run_NUMBER(void)`, which launches at least one kernel."""

    number: int
    code: str
    independent: bool = False


class Dice(Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def one_of(self, *options: T) -> T:
        return self.choice(options)


def removable(lines: Sequence[str]) -> list[str]:
    """The case stays valid without these lines, if it still compiles."""
    return [OPEN, *lines, CLOSE] if lines else []


def indent(lines: Sequence[str]) -> list[str]:
    return [line if line.startswith("#") else "  " + line for line in lines]


def block(head: str, lines: Sequence[str]) -> list[str]:
    return [f"{head} {{".lstrip(), *indent(lines), "}"]


def assemble(prelude: str, cases: Sequence[Case]) -> str:
    """The program runs the cases from the number in its argument on."""
    calls = [
        f"if (first <= {case.number}) reset(), run_{case.number}(), "
        f"report({case.number});"
        for case in cases
    ]
    main = block(
        "int main(int argc, char **argv)",
        ["int first = argc > 1 ? atoi(argv[1]) : 0;", *calls],
    )
    text = "\n".join([prelude, *(case.code for case in cases), *main, ""])
    return text.replace(OPEN + "\n", "").replace(CLOSE + "\n", "")
