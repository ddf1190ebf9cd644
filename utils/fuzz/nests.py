"""Loop nests in `kernels` regions, for the compiler to find parallel or not.

Half are built to be independent: each iteration writes its own element, and
reads no other's. The rest get one or two twists that may make iterations meet.
"""

from dataclasses import dataclass

from program import SIDE, WINDOW, Case, Dice, block

TWISTS = (
    "neighbour",
    "dropped index",
    "skewed",
    "short pitch",
    "overlap",
    "carried scalar",
    "scatter",
    "gather",
    "narrowed",
    "moved index",
)
EXTENTS = "nml"


@dataclass
class Loop:
    """The index stays within 1 to extent - 2, so its neighbours exist."""

    index: str
    header: str
    step: int


class Nest:
    def __init__(self, number: int, dice: Dice) -> None:
        self.number = number
        self.dice = dice
        self.depth = dice.one_of(1, 1, 2, 2, 2, 3)
        self.twists = dice.sample(TWISTS, dice.one_of(0, 0, 0, 1, 1, 2))
        self.index_type = dice.one_of(*["int"] * 5, "long", "size_t", "unsigned")
        self.storage = dice.one_of("cube", "cells", "view", *["pointer"] * 4)
        if "overlap" in self.twists:
            self.storage = dice.one_of("pointer", "pointer", "view")
        self.restrict = "overlap" not in self.twists and dice.chance(0.5)
        self.order = dice.sample(range(self.depth), self.depth)
        self.before: list[str] = []
        self.after: list[str] = []
        self.loops = [self.make_loop(level) for level in range(self.depth)]

    def make_loop(self, level: int) -> Loop:
        dice, index, extent = self.dice, "ijk"[level], EXTENTS[level]
        declared = f"{self.index_type} {index}"
        if dice.chance(0.3):
            self.before.append(f"{declared};")
            declared = index
        step = dice.one_of(1, 1, 1, 1, 2, 3)
        if dice.chance(0.2) and (step == 1 or self.index_type in ("int", "long")):
            parts = f"{extent} - 2; {index} >= 1; {index} -= {step}"
        else:
            test = dice.one_of(
                f"{index} < {extent} - 1",
                f"{index} <= {extent} - 2",
                f"{index} + 1 < {extent}",
            )
            start = "ijk"[level - 1] if level and dice.chance(0.15) else "1"
            advance = f"{index}++" if step == 1 else f"{index} += {step}"
            parts = f"{start}; {test}; {advance}"
        return Loop(index, f"for ({declared} = {parts})", step)

    def subscripts(self, shifted: bool) -> list[str]:
        return [
            self.loops[level].index
            + (self.dice.one_of("", " - 1", " + 1") if shifted else "")
            for level in self.order
        ]

    def linear(self, subscripts: list[str]) -> str:
        text = subscripts[0]
        for level, subscript in zip(self.order[1:], subscripts[1:], strict=True):
            pitch = EXTENTS[level]
            if self.storage == "view" and level == self.order[-1]:
                pitch = "v.pitch"
            if "short pitch" in self.twists:
                pitch = f"({pitch} - 3)"
            text = f"({text}) * {pitch} + {subscript}"
        return text

    def element(self, subscripts: list[str], written: bool) -> str:
        if self.storage == "cube":
            padded = ["2"] * (3 - self.depth) + subscripts
            name = "cube" if written else "other_cube"
            return name + "".join(f"[{subscript}]" for subscript in padded)
        at = self.linear(subscripts)
        if self.storage == "cells":
            return f"cells[{at}].{'x' if written else 'y'}"
        if not written:
            return self.dice.one_of(f"from[{at}]", f"get(from, {at})")
        return f"{'v.data' if self.storage == 'view' else 'to'}[{at}]"

    def own_subscripts(self, body: list[str]) -> list[str]:
        dice, own = self.dice, self.subscripts(shifted=self.dice.chance(0.2))
        spot = dice.randrange(self.depth)
        if dice.chance(0.15):
            own[spot] = f"{EXTENTS[self.order[spot]]} - 1 - ({own[spot]})"
        if "dropped index" in self.twists:
            own[spot] = dice.one_of("1", f"({own[spot]}) / 2", f"({own[spot]}) % 3")
        if "skewed" in self.twists:
            own[spot] = f"({own[spot]} + {dice.choice(self.loops).index}) / 2 % SIDE"
        if "scatter" in self.twists:
            own[spot] = f"scatter[{own[spot]}] % 5"
        if "narrowed" in self.twists:
            own[spot] = dice.one_of(
                f"(unsigned char)(({own[spot]}) * 64) / 64",
                f"(unsigned)({own[spot]}) * 0x40000000u / 0x40000000u",
                f"(({own[spot]}) & 3)",
            )
        if "moved index" in self.twists:
            body.append(f"int moved = {own[spot]};")
            body.append(
                dice.one_of(
                    "if (scatter[moved] % 2) moved = 1;",
                    "while (moved % 3) moved--;",
                    "{ int *alias = &moved; *alias /= 2; }",
                )
            )
            own[spot] = "moved"
        return own

    def operand(self, own: list[str]) -> str:
        dice = self.dice
        neighbour = self.element(self.subscripts(shifted=True), written=False)
        options = [
            neighbour,
            neighbour,
            self.element(own, written=True),
            f"(unsigned){dice.choice(self.loops).index}",
            f"other_cube[1][2][scatter[{dice.choice(self.loops).index}] % SIDE]",
        ]
        # With a stride, the elements in between belong to no iteration.
        if self.depth == 1 and self.loops[0].step > 1 and own == ["i"]:
            options.append(self.element(["i + 1"], written=True))
        return dice.choice(options)

    def scalars(self, value: str, body: list[str]) -> str:
        """Passes `value` through temporaries and reductions."""
        dice = self.dice
        if dice.chance(0.3):
            self.before.append("unsigned t = 5;")
            body.append(f"t = {value};")
            value = "t"
            if dice.chance(0.3):
                self.after.append("keep(t);")
        if dice.chance(0.2):
            body.append("unsigned sum = 0;")
            body.append(f"for (int e = 0; e < 3; e++) sum += mix({value}, e);")
            value = "sum"
        if dice.chance(0.1):
            body.append(f"unsigned pair[2] = {{{value}, 3}};")
            value = "pair[0] * pair[1]"
        if dice.chance(0.3):
            kind, update = dice.one_of(
                ("unsigned", "total += {};"),
                ("unsigned", "total = total ^ ({});"),
                ("unsigned", "total *= ({}) | 1;"),
                ("unsigned", "if (({0}) > total) total = {0};"),
                ("double", "total = fmax(total, {});"),
                ("long", "if (({}) % 3) total++;"),
            )
            self.before.append(f"{kind} total = 9;")
            self.after.append("keep(total);")
            body.append(update.format(value))
        if "carried scalar" in self.twists:
            self.before.append("unsigned carried = 1;")
            self.after.append("keep(carried);")
            body.append(
                dice.one_of(
                    f"carried = mix(carried, {value});",
                    f"carried += {value};",
                    f"if (({value}) % 3 == 0) carried = {value};",
                )
            )
            value = f"{value} + carried"
        return value

    def store(self, own: list[str], value: str) -> list[str]:
        dice = self.dice
        assign = dice.one_of("=", "=", "+=", "^=")
        forms = [[f"{self.element(own, written=True)} {assign} {value};"]] * 2
        if self.storage == "pointer":
            at = self.linear(own)
            row = self.linear([*own[:-1], "0"])
            forms += [
                [f"{self.index_type} at = {at};", f"to[at] {assign} {value};"],
                [f"unsigned *row = to + {row};", f"row[{own[-1]}] {assign} {value};"],
                [f"put(to, {at}, {value});"],
            ]
        return dice.choice(forms)

    def body(self) -> list[str]:
        dice = self.dice
        body: list[str] = []
        own = self.own_subscripts(body)
        operands = [self.operand(own) for _ in range(dice.randint(1, 3))]
        if "neighbour" in self.twists:
            operands.append(self.element(self.subscripts(shifted=True), written=True))
        if "gather" in self.twists:
            gathered = [f"scatter[{subscript}] % 5" for subscript in own]
            operands.append(self.element(gathered, written=True))
        value = "1u"
        for operand in operands:
            value = dice.one_of(f"mix({value}, {operand})", f"({value} + {operand})")
        value = self.scalars(value, body)
        store = self.store(own, value)
        if dice.chance(0.2):
            store = block(f"if ({value} % 4)", store)
        return body + store

    def call(self) -> list[str]:
        dice = self.dice
        long_row = self.depth == 1 and self.storage != "cube"
        sizes = [dice.randint(7, 400 if long_row else SIDE - 1) for _ in EXTENTS]
        # Stay clear of the window's start, as pointers move both ways.
        to, source = 64, 2 * WINDOW
        if "overlap" in self.twists:
            source = to + dice.one_of(0, 1, -1, 2, -7, sizes[0], sizes[1], 60)
        arguments = f"pool + {to}, pool + {source}, {', '.join(map(str, sizes))}"
        return [f"case_{self.number}({arguments});"]

    def case(self) -> Case:
        dice = self.dice
        code = self.body()
        for loop in reversed(self.loops):
            hint = dice.one_of(*[""] * 4, "#pragma acc loop", "#pragma acc loop auto")
            code = ([hint] if hint else []) + block(loop.header, code)

        to = "to"
        if self.storage == "view":
            self.before.append(f"struct view v = {{{EXTENTS[self.order[-1]]}, to}};")
            to = "v.data"
        call = self.call()
        clauses = ""
        if self.storage in ("pointer", "view"):
            reach = f"[0:{SIDE**3 + 400}]"
            if "overlap" in self.twists or dice.chance(0.5):
                call = ["#pragma acc data copy(pool)", *call]
                if self.storage == "view" or dice.chance(0.5):
                    clauses = f" copy({to}{reach}) present(from{reach})"
            else:
                clauses = f" copy({to}{reach}) copyin(from{reach})"
            if self.storage == "view":
                clauses = " copyin(v)" + clauses

        restrict = "restrict " if self.restrict else ""
        sizes = ", ".join(f"{self.index_type} {extent}" for extent in EXTENTS)
        function = block(
            f"static void case_{self.number}(unsigned *{restrict}to, "
            f"const unsigned *{restrict}from, {sizes})",
            [*self.before, f"#pragma acc kernels{clauses}", *block("", code)]
            + self.after,
        )
        runner = block(f"static void run_{self.number}(void)", call)
        return Case(self.number, "\n".join([*function, *runner, ""]), not self.twists)


def make_nest(number: int, dice: Dice) -> Case:
    return Nest(number, dice).case()
