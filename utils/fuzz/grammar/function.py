"""The host function around a region: its data, and what reads that afterwards."""

from collections.abc import Sequence
from math import prod

from program import Case, Dice, block, indent, removable

from .declarations import ALIASES, MAPPABLE
from .expressions import Writer
from .forms import Form, Forms
from .places import EXTENTS, Access, Place, Scope
from .statements import declare, observe

READERS = Forms(
    both=[Form("watch(&$r);", read="(*watched)")],
    c=[Form("const unsigned *$n __attribute__((cleanup(keep_later))) = &$r;")],
    cxx=[Form("Witness $n{$r};")],
)
"""These read a variable later, where the text does not name it."""


class Function:
    def __init__(self, number: int, dice: Dice, cxx: bool, budget: int) -> None:
        self.writer = Writer(number, dice, cxx, budget)
        self.dice = dice
        self.style = dice.one_of("", "", "template", "member") if cxx else ""
        self.parameters = ["unsigned seed", "const unsigned *in"]
        self.arguments = [str(dice.randrange(1000)), "pool"]
        self.used = EXTENTS["ROW"]
        self.sections = ["copyin(in[0:ROW])"]
        self.members: dict[str, str] = {}
        self.lines: list[str] = []
        self.pointers = [
            Place("seed", Access.VALUE),
            Place("in[@]", Access.READ, frozenset(["in"]), ("ROW",)),
        ]
        """What the parameters give."""
        self.variables: list[Place] = []
        """What both the host and the region can name."""
        self.hidden: list[Place] = []
        """Other ways to the variables, which only the host has."""

    def array(self, *shape: str, may_be_member: bool = True) -> Place:
        dice, name = self.dice, self.writer.name("a")
        brackets = [f"[{extent}]" for extent in shape]
        text = name + "[@]" * len(shape)
        if self.style == "member" and may_be_member and dice.chance(0.4):
            self.members[name] = f"mutable unsigned {name}{''.join(brackets)};"
            self.variables.append(Place(text, Access.WRITE, frozenset([name]), shape))
            return self.variables[-1]

        restrict = dice.one_of("", "__restrict ")
        if len(shape) == 1 or dice.chance(0.5):
            offset = "@"
            for extent in shape[1:]:
                offset = f"({offset}) * {extent} + (@)"
            text, count = f"{name}[{offset}]", " * ".join(shape)
            self.parameters.append(f"unsigned *{restrict}{name}")
            self.arguments.append(f"pool + {self.used}")
        else:
            count, rest = shape[0], "".join(brackets[1:])
            self.parameters.append(f"unsigned (*{restrict}{name}){rest}")
            self.arguments.append(f"(unsigned (*){rest})(pool + {self.used})")
        self.used += prod(EXTENTS[extent] for extent in shape)
        self.sections.append(f"copy({name}[0:{count}])")
        self.pointers.append(Place(text, Access.WRITE, frozenset([name]), shape))
        return self.pointers[-1]

    def declare_variables(self, count: int, aliases: int) -> None:
        writer = self.writer
        if self.style == "member":
            name = writer.name("m")
            self.members[name] = f"mutable unsigned {name} = 5;"
            self.variables.append(Place(name, Access.WRITE, frozenset([name])))
        for _ in range(count):
            lines, places = declare(MAPPABLE, writer, Scope((self.pointers[0],)))
            self.lines += removable(lines)
            self.variables += places
        for made in range(aliases):
            scope = Scope((*self.variables, *self.hidden))
            forms = READERS if not made and self.dice.chance(0.3) else ALIASES
            lines, places = declare(forms, writer, scope)
            self.lines += removable(lines)
            self.hidden += places

    def case(self, region: Sequence[str], after: Sequence[str] = ()) -> Case:
        writer, number = self.writer, self.writer.number
        seen = [*self.variables, *self.hidden, *writer.results]
        sink = Place("result", Access.WRITE)
        code = [
            "unsigned result = 0;",
            *self.lines,
            *(line for each in writer.before for line in removable([each])),
            *region,
            *observe(writer, Scope(), sink, seen),
            *removable(after),
            "keep(result);",
        ]
        name, parameters = f"case_{number}", ", ".join(self.parameters)
        if self.style == "member":
            method = block(f"void run({parameters}) const", code)
            members = indent([*self.members.values(), *method])
            function = [f"struct {name} {{", *members, "};"]
            name += "{}.run"
        else:
            function = block(f"static void {name}({parameters})", code)
        if self.style == "template":
            function = [line.replace("unsigned v", "T v") for line in function]
            function, name = ["template <class T>", *function], f"{name}<unsigned>"
        call = f"{name}({', '.join(self.arguments)});"
        runner = block(f"static void run_{number}(void)", [call])
        return Case(number, "\n".join([*writer.routines, *function, *runner, ""]))
