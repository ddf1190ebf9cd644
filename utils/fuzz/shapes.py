"""Loops of the forms that are reshaped, and near misses of them: products, all pairs,
transposes, streams, windows, bins and scans, with ragged sizes and overlap."""

from collections.abc import Callable
from dataclasses import dataclass, field

from program import Case, Dice, block

ROOM = 40_000
"""The elements of each of the four buffers of a type."""
TYPES = {
    "unsigned": "words",
    "unsigned char": "bytes",
    "unsigned short": "shorts",
    "unsigned long": "longs",
    "float": "floats",
    "double": "doubles",
}
INTEGERS = [name for name in TYPES if name.startswith("unsigned")]

PRELUDE = f"""\
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {{ ROOM = {ROOM} }};
typedef struct {{ unsigned x, y, z; }} point;
static unsigned long long checksum;
static void keep(unsigned long long value) {{ checksum = checksum * 1000003 + value; }}
static inline long at(long y, long x, long pitch) {{ return y * pitch + x; }}
static inline unsigned mix(unsigned a, unsigned b) {{ return (a ^ b >> 3) * 31 + b; }}
static inline unsigned pull(point a, const point *b) {{ return a.x * b->y + b->z; }}

/* Small whole numbers, so that sums of floats are exact in any grouping. */
#define FILL(pool, modulus) \\
  for (unsigned k = 0; k < sizeof pool / sizeof *pool; k++) \\
    pool[k] = (k * 2654435761u >> 9) % (modulus)
#define KEEP(pool) \\
  for (unsigned k = 0; k < sizeof pool / sizeof *pool; k++) \\
    keep((long long)pool[k])
/* A loop with no iterations launches nothing, and this shows that a device runs. */
static void reset(void) {{
#pragma acc serial copyout(checksum)
  checksum = 0;
}}
static void report(int number) {{
  printf("%d %llx\\n", number, checksum);
  fflush(stdout);
}}
""" + "".join(f"static {name} {pool}[4 * ROOM];\n" for name, pool in TYPES.items())


@dataclass
class Kernel:
    """A function with one region, and what it is called with."""

    dice: Dice
    pointers: dict[str, tuple[str, str]] = field(default_factory=dict)
    sizes: dict[str, int] = field(default_factory=dict)
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    overlaps: bool = False

    def __post_init__(self) -> None:
        dice = self.dice
        self.kernels = dice.chance(0.35)
        self.index = dice.one_of("int", "int", "int", "long", "size_t", "unsigned")
        self.old_style = dice.chance(0.2)
        self.constant = dice.chance(0.25)
        self.declared: set[str] = set()

    def size(self, name: str, *choices: int) -> str:
        value = self.dice.choice(choices)
        if self.dice.chance(0.4):
            value = max(value + self.dice.randint(-3, 3), 0)
        if self.constant:
            return str(max(value, 1))
        self.sizes[name] = value
        return name

    def pointer(self, name: str, element: str, near: str = "") -> None:
        """With `near`, it may overlap that pointer, which only `kernels` allows."""
        place = f"{len(self.pointers) % 4} * ROOM + {self.dice.one_of(0, 0, 0, 3, 16)}"
        # Floats that feed back would grow until their sums are no longer exact.
        exact = element not in ("float", "double")
        if near and exact and self.pointers[near][0] == element:
            self.overlaps = True
            shift = self.dice.one_of(0, 0, 1, 5) if self.kernels else 0
            # C lets two structs overlap only as a whole, and a point is three words.
            shift *= 3 if element == "point" else 1
            place = f"{self.pointers[near][1]} + {shift}"
        self.pointers[name] = (element, place)

    def maybe(self, near: str) -> str:
        return near if self.kernels and self.dice.chance(0.25) else ""

    def header(self, name: str, end: str, start: int = 0, plain: bool = False) -> str:
        first = f"{self.index} {name}"
        if self.old_style:
            first = name
            self.declared.add(name)
        if not plain and self.index in ("int", "long") and self.dice.chance(0.1):
            return f"for ({first} = {end} - 1; {name} >= {start}; {name}--)"
        if not plain and self.dice.chance(0.1):
            start += 1
        step = f"{name} += 2" if not plain and self.dice.chance(0.05) else f"{name}++"
        return f"for ({first} = {start}; {name} < {end}; {step})"

    def directive(self, depth: int = 1, clauses: str = "") -> str:
        if self.kernels and not clauses:
            return "#pragma acc kernels"
        kind = "kernels" if self.kernels else "parallel"
        more = self.dice.one_of("", "", "", "", "gang vector", "vector_length(64)")
        if depth > 1:
            tile = f"tile({', '.join(['8'] * depth)})"
            more += " " + self.dice.one_of(*[f"collapse({depth})"] * 3, tile, "")
        return f"#pragma acc {kind} loop {more} {clauses}"

    def cell(self, array: str, indices: str, pitch: int) -> str:
        row, column = indices[0], indices[1]
        if self.dice.chance(0.2):
            return f"{array}[at({row}, {column}, {pitch})]"
        return f"{array}[{row} * {pitch} + {column}]"

    def case(self, number: int, region: list[str]) -> Case:
        restrict = " restrict" if not self.overlaps and self.dice.chance(0.5) else ""
        parameters = [f"{self.index} {name}" for name in self.sizes] + [
            f"{element} *{restrict} {name}"
            for name, (element, _) in self.pointers.items()
        ]
        arguments = [str(value) for value in self.sizes.values()] + [
            f"{TYPES[element]} + {place}"
            if element in TYPES
            else f"({element} *)(words + {place})"
            for element, place in self.pointers.values()
        ]
        pools = sorted({TYPES.get(each, "words") for each, _ in self.pointers.values()})
        body = [f"{self.index} {name};" for name in sorted(self.declared)]
        lines = block(
            f"static void work_{number}({', '.join(parameters)})",
            [*body, *self.before, *region, *self.after],
        ) + block(
            f"static void run_{number}(void)",
            [
                *(f"FILL({pool}, {7 if pool[0] in 'fd' else 1000});" for pool in pools),
                f"#pragma acc data copy({', '.join(pools)})",
                f"work_{number}({', '.join(arguments)});",
                *(f"KEEP({pool});" for pool in pools),
            ],
        )
        return Case(number, "\n".join(lines))


def fold(dice: Dice, element: str, target: str, value: str) -> list[str]:
    """A statement that folds a value of the type `element` into `target`."""
    forms = [f"{target} += {value};", f"{target} = {target} + {value};"]
    forms.append(f"if ({value} > {target}) {target} = {value};")
    forms.append(f"{target} = {value} < {target} ? {value} : {target};")
    if element in INTEGERS:
        forms += [f"{target} {op}= {value};" for op in "^|-"]
    return [dice.choice(forms)]


def sibling(kernel: Kernel, element: str, target: str, over_k: str) -> list[str]:
    """One more loop over k in a product's body, with what belongs around it."""
    dice = kernel.dice
    kernel.pointer("d", element)
    if dice.chance(0.4):
        length = kernel.size("q", 0, 18, 40)
        over_k = kernel.header("k", dice.one_of(length, length, length, "3", "j"))
    into = dice.one_of(target, "other", "other", "d[i * 80 + j]")
    term = dice.one_of("b[i * 75 + k] + a[k * 77 + j]", "a[i * 75 + k]", "x")
    if dice.chance(0.1):
        term = "a[i * 75 + j + k]"
    step = fold(dice, element, into, f"({element})({term})")
    if term == "x":
        step.insert(0, f"const {element} x = a[k * 75 + i] + b[j * 77 + k];")
    first = [dice.one_of("", "", f"{into} = 0;", f"{target} += 1;")]
    last = []
    if into == "other":
        first = [f"{element} other = {dice.one_of('0', '2', target)};"]
        last = [dice.one_of(f"{target} += other;", "d[i * 80 + j] = other;")]
    return [*first, *block(over_k, step), *last]


def product(kernel: Kernel) -> list[str]:
    dice = kernel.dice
    element = dice.choice(list(TYPES))
    large = dice.chance(0.05)
    rows, columns = (kernel.size(name, 1, 17, 32, 45, 64, 70) for name in "mn")
    depth = kernel.size("p", 0, 16, 20, 33, 50)
    kernel.pointer("a", element)
    kernel.pointer("b", element)
    kernel.pointer("c", element, kernel.maybe("a"))
    left = kernel.cell("a", dice.one_of("ik", "ik", "ki"), 75)
    right = kernel.cell(dice.one_of("b", "b", "a"), dice.one_of("kj", "kj", "jk"), 77)
    result = kernel.cell("c", dice.one_of("ij", "ij", "ji"), 80)
    term = f"({element})({left} {dice.one_of('* 1u *', '+', '+ 2 +')} {right})"
    if dice.chance(0.2):
        term += dice.one_of(" * b[k]", " + a[i]", " + (i == k)", " + a[i * 75 + j + k]")
        term = f"({element})({term})"
    over_i, over_j = kernel.header("i", rows), kernel.header("j", columns)
    over_k = kernel.header("k", depth)
    form = dice.one_of("scalar", "scalar", "memory", "across")
    target = "sum" if form == "scalar" else result
    step = fold(dice, element, target, term)
    if dice.chance(0.15) and element in INTEGERS:
        step = [f"{target} = mix({target}, {term}) / ({left} | 1);"]
    if dice.chance(0.15):
        step = [dice.one_of("if (k % 3)", f"if ({left} > 2)"), *step]
    if dice.chance(0.1):
        step = [f"if ({right} == 3) continue;", *step]
    first = [dice.one_of(f"{result} = 1;", f"{result} = 0;", f"{result} *= 2;", "")]
    if form == "across":
        if result == "c[i * 80 + j]" and dice.chance(0.15):
            step.append(f"{result} += {result} > c[i * 80];")
        body = [*(block(over_j, first) if first[0] else [])]
        body += [dice.one_of("", "", "#pragma acc loop seq")]
        body += block(over_k, block(over_j, step))
        return [kernel.directive(), *block(over_i, body)]
    last = [dice.one_of("", f"{result} += 3;")]
    if form == "scalar":
        first = [f"{element} sum = {dice.one_of('0', result, 'b[j]')};"]
        last = [dice.one_of(f"{result} = sum;", f"if (i != j) {result} += sum;")]
    seq = ["#pragma acc loop seq"] if dice.chance(0.3) else []
    sweeps = [*seq, *block(over_k, step)]
    if not large and dice.chance(0.5):
        other = sibling(kernel, element, target, over_k)
        sweeps = dice.one_of(sweeps + other, other + sweeps)
    nest = block(over_i, block(over_j, [*first, *sweeps, *last]))
    if large and not kernel.overlaps:
        # Enough blocks for large tiles, which each write the same results elsewhere.
        kernel.pointers["c"] = (element, "2 * ROOM")
        kernel.sizes |= {name: 17 for name in "mn" if name in kernel.sizes}
        text = "\n".join(nest).replace(result, "c[(t * 17 + i) * 17 + j]")
        if not kernel.constant:
            nest = block(kernel.header("t", "130", plain=True), text.split("\n"))
            return [kernel.directive(3), *nest]
    return [kernel.directive(2), *nest]


def pairs(kernel: Kernel) -> list[str]:
    dice = kernel.dice
    own, others = kernel.size("n", 1, 100, 130, 260), kernel.size("m", 0, 128, 150, 270)
    kernel.pointer("in", "point")
    kernel.pointer("out", "point", kernel.maybe("in"))
    target = dice.one_of("sum", "sum", "out[i].x")
    step = dice.one_of(
        [f"{target} = {target} * 3 + pull(in[i], &in[j]);"],
        ["const point other = in[j];", f"{target} += mix(other.x, in[i].y) + other.z;"],
        ["const point *other = in + j;", f"{target} ^= other->x + (other == in + i);"],
        [f"{target} += in[j].x * in[i].y;", "if (in[j].y > 500) out[i].y += in[j].z;"],
        [f"{target} += in[j].x * in[i + j].y;"],
        [f"{target} = {target} * 3 + in[i * 35 + j].y * in[j].x;"],
        [f"{target} += in[in[j].x % 500].y;"],
    )
    step = dice.one_of(
        step, step, ["if (i == j) continue;", *step], block("if (j != i)", step)
    )
    total = not kernel.kernels and dice.chance(0.3)
    if total:
        kernel.before.append("unsigned total = 5;")
        kernel.after.append("keep(total);")
        step.append("total += j;")
    body = [f"unsigned sum = {dice.one_of('0', 'out[i].z')};"]
    body += [dice.one_of("", "out[i].x = 2;"), dice.one_of("", "#pragma acc loop seq")]
    body += [*block(kernel.header("j", others), step), "out[i].z = sum;"]
    clauses = "reduction(+ : total)" if total else ""
    return [kernel.directive(1, clauses), *block(kernel.header("i", own), body)]


def transpose(kernel: Kernel) -> list[str]:
    dice = kernel.dice
    element = dice.choice(list(TYPES))
    ends = {"i": kernel.size("m", 1, 20, 32, 70), "j": kernel.size("n", 5, 33, 64, 70)}
    kernel.pointer("in", element)
    kernel.pointer("out", element, kernel.maybe("in"))
    read, written = kernel.cell("in", "ij", 75), kernel.cell("out", "ji", 80)
    if dice.chance(0.3):
        ends["t"] = kernel.size("p", 1, 3)
        read, written = "in[(i * 6 + t) * 75 + j]", "out[(t * 75 + j) * 80 + i]"
    body = dice.one_of(
        [f"{written} = {read};"],
        [f"{written} += {read} + in[j * 75 + i];"],
        [f"if (i + 1 < j) {written} = {read};"],
        [f"{written} = 1;", f"if ({read} > 3) continue;", f"{written} = {read} + i;"],
    )
    for name in dice.sample(list(ends), len(ends)):
        body = block(kernel.header(name, ends[name]), body)
    return [kernel.directive(len(ends)), *body]


def stream(kernel: Kernel) -> list[str]:
    dice = kernel.dice
    narrow = dice.one_of("unsigned char", "unsigned short")
    kernel.pointer("in", narrow)
    in_place = dice.chance(0.2)
    element = dice.one_of(narrow, narrow, *TYPES)
    kernel.pointer("out", element, "in" if in_place else kernel.maybe("in"))
    kernel.pointer("table", "unsigned")
    rows = dice.chance(0.25)
    spot = "r * 1100 + i" if rows else "i"
    read, written = f"in[{spot}]", f"out[{spot}]"
    forms = [
        [f"{written} = {read} > 215 ? 255 : {read} + 40;"],
        [f"{written} += {read} + i % 5;"],
        [f"if ({read} & 1) {written} = 1; else {written} = 2;"],
        [f"if ({read} & 1) {written} = 9;"],
        [f"if ({written} > {read}) {written} = {read};"],
        [f"{written} = table[{read} % 100] % 50;"],
        [f"{written} = 3;", f"{written} += {read};"],
        [f"if ({read} == 7) continue;", f"{written} = {read};"],
    ]
    if not in_place or kernel.kernels:
        forms += [[f"{written} = {read} + in[{spot} + 1];"]]
    body = dice.choice(forms)
    total = dice.chance(0.2)
    if total:
        kernel.before.append("unsigned total = 5;")
        kernel.after.append("keep(total);")
        body = [f"total += {read};", *body]
    end = (
        kernel.size("n", 300, 1024, 1090) if rows else kernel.size("n", 9, 2048, 17000)
    )
    body = block(kernel.header("i", end), body)
    if rows:
        body = block(kernel.header("r", kernel.size("m", 2, 17)), body)
    return [kernel.directive(1 + rows, "reduction(+ : total)" if total else ""), *body]


def long_stream(kernel: Kernel) -> list[str]:
    """Of wide elements, and most often long enough for the widened kernel."""
    dice = kernel.dice
    kernel.index = dice.one_of("long", "size_t")
    wide = ["unsigned", "unsigned long", "float", "double"]
    read = dice.choice(wide)
    written = dice.one_of(read, read, *wide)
    kernel.pointers["in"] = (read, str(dice.one_of(0, 0, 0, 1, 2)))
    kernel.pointers["out"] = (written, f"2 * ROOM + {dice.one_of(0, 0, 0, 1, 2)}")
    if read == written and read in INTEGERS and dice.chance(0.3):
        kernel.overlaps = True
        shift = dice.one_of(0, 4) if kernel.kernels else 0
        kernel.pointers["out"] = (written, f"{kernel.pointers['in'][1]} + {shift}")
    body = dice.one_of(
        ["out[i] = in[i];"],
        ["out[i] += 3 * in[i] + i % 5;"],
        ["out[i] = 3;", "out[i] += in[i];"],
        ["if (in[i] > 3) out[i] = 1; else out[i] = 2;"],
        ["if (in[i] > 3) out[i] = 9;"],
        [f"const {read} was = in[i];", "in[i] = out[i];", "out[i] = was;"],
    )
    end = kernel.size("n", 700, 65536, 65536, 66000)
    return [kernel.directive(), *block(kernel.header("i", end), body)]


def window(kernel: Kernel) -> list[str]:
    dice = kernel.dice
    element = dice.choice(list(TYPES))
    kernel.index = dice.one_of("int", "long")
    low, high = dice.randint(0, 5), dice.randint(1, 40)
    kernel.pointer("in", element)
    kernel.pointer("out", element, kernel.maybe("in"))
    over_k = f"for (int k = -{low}; k <= {high}; k++)"
    if dice.chance(0.6):
        step = dice.one_of("", "", "if (i + k < 200)") + " sum += in[i + k] * (k & 3);"
        body = [f"#pragma acc cache(in[i - {low} : {low + high + 1}])"]
        body += [f"{element} sum = in[i];", *block(over_k, [step]), "out[i] = sum;"]
        end = kernel.size("n", 3, 128, 140, 700)
        return [kernel.directive(), *block(kernel.header("i", end, low), body)]
    kernel.before.append(f"{element} (*rows)[120] = ({element} (*)[120])in;")
    kernel.overlaps = True
    body = [f"#pragma acc cache(rows[j - 1 : 3][i - {low} : {low + high + 1}])"]
    body += [f"{element} sum = rows[j - 1][i] + rows[j + 1][i];"]
    body += [*block(over_k, ["sum += rows[j][i + k];"]), "out[j * 80 + i] = sum;"]
    body = block(kernel.header("i", kernel.size("n", 9, 37, 70), low), body)
    body = block(kernel.header("j", kernel.size("m", 2, 9, 20), 1), body)
    return [kernel.directive(2), *body]


def bins(kernel: Kernel) -> list[str]:
    dice = kernel.dice
    element = dice.one_of("unsigned", "unsigned", "unsigned long", "float", "double")
    kernel.kernels = False
    kernel.pointer("in", dice.one_of("unsigned char", "unsigned short", "unsigned"))
    kernel.pointer("bins", element)
    count = kernel.size("count", 12, 256, 300, 5000)
    target, value = f"bins[in[i] * 7u % {count}]", f"({element})(in[i] % 5)"
    start = dice.one_of(0, 0, 4)
    if start:
        target = target.replace("bins[", "bins[4 + ")
    if dice.chance(0.5):
        clauses = f"reduction(+ : bins[{start} : {count}])"
        body = dice.one_of(
            [f"{target}++;"],
            [f"if (i % 3) {target} += {value}; else {target}++;"],
            [f"{target} = {value} + {target};"],
            [f"{element} *bin = &{target};", "*bin += 2;"],
        )
        if dice.chance(0.3):
            clauses = clauses.replace("+", "max", 1)
            body = [f"if ({value} + i % 900 > {target}) {target} = {value} + i % 900;"]
            body = [line.replace("i % 900", "(unsigned)i % 900") for line in body]
    else:
        clauses = f"present(bins[{start} : {count}])"
        operators = "+-^|" if element in INTEGERS else "+-"
        body = ["#pragma acc atomic", f"{target} {dice.choice(operators)}= {value};"]
    loop = block(kernel.header("i", kernel.size("n", 0, 700, 9000, 20000)), body)
    return [kernel.directive(1, clauses), *loop]


def scan(kernel: Kernel) -> list[str]:
    dice = kernel.dice
    element = dice.one_of(*INTEGERS, *INTEGERS, "double")
    kernel.kernels = True
    kernel.pointer("in", element)
    kernel.pointer("out", element, kernel.maybe("in"))
    kernel.pointer("other", element)
    kernel.before += [f"{element} sum = 3;", "int count = 2, rest = 0;"]
    kernel.after += dice.sample(["keep(sum);", "keep(count);", "keep(rest);"], 2)
    add = fold(dice, element, "sum", "in[i]")
    step = dice.one_of("+", "+", "^") if element in INTEGERS else "+"
    body = dice.one_of(
        [f"out[i + 1] = out[i] {step} in[i];"],
        [f"out[i] {step}= out[i - 1];"],
        [f"out[i] = out[i - 1] {step} out[i];", "other[i] = out[i] + out[i - 1];"],
        ["out[i] = in[i] > out[i - 1] ? in[i] : out[i - 1];"],
        ["out[i + 2] = out[i] + in[i];"],
        ["out[i] = out[i - 1] + in[i];", "if (in[i] == 4) out[i] = 0;"],
        [*add, "out[i] = sum;"],
        ["out[i] = sum;", *add],
        [f"const {element} was = out[i];", "out[i] = sum;", "sum += was;"],
        ["out[i] = in[i] + 1;", "sum += out[i];", "other[i] = sum;"],
        ["out[i] = sum += in[i];", "if (sum > 90) count++;"],
        ["if (in[i] > 3) out[count++] = in[i];"],
        ["if (in[i] > 3) continue;", "out[count] = i % 100;", "count++;"],
        ["if (in[i] > 3) out[count++] = in[i]; else other[rest++] = in[i];"],
        ["out[count] = in[i];", "if (in[i] > 3) count++;"],
        ["if (in[i] > 3) { if (count < 900) out[count] = sum; ++count; }", *add],
        ["if (in[i] > 3) { out[count] = 1; count++; out[count] = 2; }"],
        ["for (int k = 0; k < 3; k++) sum += in[i + k];", "other[i] = sum;"],
    )
    end = kernel.size("n", 1, 600, 2048, 4097, 9000)
    loop = block(kernel.header("i", end, 1), body)
    return ["#pragma acc kernels", *block("", [dice.one_of("", "out[0] = 1;"), *loop])]


SHAPES: list[Callable[[Kernel], list[str]]] = [
    product,
    pairs,
    scan,
    transpose,
    stream,
    product,
    window,
    bins,
    scan,
    long_stream,
]


def make_shape(number: int, dice: Dice) -> Case:
    kernel = Kernel(dice)
    return kernel.case(number, SHAPES[number % len(SHAPES)](kernel))
