"""Uses the pages of page.test in a browser, by mouse and keyboard."""

import json
import re
from pathlib import Path

from browser import Browser

SOURCE = Path("page.c").read_text()
LINES = SOURCE.split("\n")
MAP = json.loads(Path("page.acc.json").read_text())
KERNELS = TWICE, TURN, SORT = [kernel["name"] for kernel in MAP["kernels"]]


def line_of(text):
    return next(number for number, line in enumerate(LINES, 1) if text in line)


def row(number):
    return f"#source .row[data-number='{number}']"


STORE, RELOAD, STRIDE = map(line_of, ["2 * a[i]", "+= a[i]", "to[i * 64 + j] ="])


class User(Browser):
    def visit(self, name, fragment=""):
        self.open(Path(name).resolve().as_uri() + fragment)

    def each(self, selector, what="e.textContent"):
        query = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{query}.map(e => {what})")

    def text(self, selector):
        return "\n".join(self.each(selector))

    def box(self, selector):
        return self.each(selector, "e.getBoundingClientRect().toJSON()")[0]

    def at(self, selector):
        box = self.box(selector)
        return box["left"] + min(box["width"] / 2, 20), box["top"] + box["height"] / 2

    def click(self, selector):
        self.drag(self.at(selector), self.at(selector))

    def tab_to(self, selector):
        for _ in range(60):
            self.press("Tab")
            if self.each(f"{selector}:focus"):
                return
        raise AssertionError(f"Tab does not reach {selector}")

    def sees(self, selector):
        """Whether nothing covers or clips it."""
        x, y = self.at(selector)
        found = f"document.elementFromPoint({x}, {y})"
        return self.each(selector, f"e.contains({found})")[0]

    def selected(self):
        return [int(n) for n in self.each("#source .selected", "e.dataset.number")]

    def kernels(self):
        return self.each("tbody tr:not([hidden]) a")

    def shown(self):
        return self.each("section:not([hidden])", "e.id")

    def clipboard(self):
        return self.evaluate("navigator.clipboard.readText()")


def text_stays_text(user):
    assert user.text(row(1)) == LINES[0]
    assert user.evaluate("document.title") == "page.c"
    assert not user.each("img")


def fits_a_laptop(user):
    size = "[document.body.scrollWidth, document.body.scrollHeight]"
    assert user.evaluate(size) == [1366, 768]
    assert user.shown() == ["source", "cuda", "ptx"]
    assert all(user.box(f"#{pane}")["width"] > 440 for pane in user.shown())


def selection_stays(user):
    user.click(row(STORE))
    user.point(*user.at(row(RELOAD)))
    assert user.selected() == [STORE]
    assert user.text("#source .pointed") == LINES[RELOAD - 1]
    assert "b[i] = 2 * a[i];" in user.text("#cuda .selected")
    assert "st.global" in user.text("#ptx .selected")
    assert user.text("footer b") == f"page.c:{STORE}"
    user.press("Escape")
    assert not user.selected()


def counterparts_come_into_view(user):
    user.click("tbody tr:last-child td:nth-child(3)")
    assert user.text("tbody .selected a") == SORT
    user.click(row(line_of("own[k] = ")))
    user.press("3")
    assert "llvm" in user.shown()
    assert all(user.sees(f"#{pane} .cursor") for pane in user.shown())
    user.click("#ptx .cursor")
    first, count = user.text("#ptx .matches").split(" of ")
    user.press("p")
    assert (first, user.text("#ptx .matches")) == ("1", f"{count} of {count}")
    assert user.sees("#ptx .selected.cursor")


def keyboard_follows_selection(user):
    user.click(row(STORE))
    user.press("ArrowDown")
    assert user.selected() == [RELOAD]
    user.tab_to("#cuda .code")
    user.press("ArrowUp")
    assert user.selected() == [STORE]
    user.press("/", *"turn")
    user.tab_to("tbody a")
    user.press("Enter")
    assert user.text("tbody .selected a") == TURN


def panes_hide_and_resize(user):
    user.click("input[name=ptx]")
    assert user.shown() == ["source", "cuda"]
    x, y = user.at(".divider:not([hidden])")
    user.drag((x, y), (x + 200, y))
    assert abs(user.box("#source")["width"] - x - 200) < 6
    assert user.box("#cuda")["right"] == 1366


def links_lead_back(user):
    user.click(row(RELOAD))
    user.click("#link")
    assert user.each("#link", "e.dataset.outcome") == ["\u2713"]
    user.open(user.clipboard())
    assert user.selected() == [RELOAD]
    user.visit("page.acc.html", f"#kernel={SORT}")
    assert user.text("tbody .selected a") == SORT
    assert user.sees("#source .selected") and user.sees("#ptx .cursor")
    user.visit("page.acc.html", "#kernel=<b>gone")
    assert "has no <b>gone" in user.text("footer")


def copies_exactly(user):
    # From the margin of one line to that of another, over a note and an empty line.
    last = line_of("void turn")
    user.drag(user.at(row(STORE)), user.at(row(last)))
    user.press("c", control=True)
    assert user.clipboard() == "\n".join([*LINES[STORE - 1 : last - 1], ""])
    user.press("a", "c", control=True)
    assert user.clipboard() == SOURCE
    user.click("#cuda .bar button:last-child")
    assert user.clipboard() == Path("page.acc.cu").read_text()


def sorts_and_filters(user):
    assert user.kernels() == KERNELS
    user.click("th button[title='Sort by Local bytes']")
    assert user.kernels()[0] == SORT
    user.click("th button[title='Sort by Local bytes']")
    assert user.kernels()[-1] == SORT
    user.click("th button[title='Sort by Kernel']")
    assert user.kernels() == sorted(KERNELS)
    user.click("#filter")
    user.press(*"local 1024")
    assert user.kernels() == [SORT] and user.text("#shown") == "1 of 3"


def advice_stands_at_its_line(user):
    assert user.sees(f"{row(RELOAD)} + .note")
    assert "a[i] is loaded again" in user.text(f"{row(RELOAD)} + .note")
    assert not user.each(".count")


def shows_the_profile(user):
    user.visit("profiled.html", f"#line=page.c:{STRIDE}")
    assert user.each(row(STRIDE), "e.classList.contains('wasteful')") == [True]
    assert user.each(row(STORE), "e.classList.contains('wasteful')") == [False]
    assert "a store takes 32.0 sectors" in user.text("#source .note")
    assert "4,096 store sectors" in user.text("footer")
    user.tab_to("#metric")
    user.press(*"Store")
    assert user.each(f"{row(STRIDE)} .count", "e.dataset.count") == ["4.1K"]
    user.click("th button[title='Sort by Wasted sectors']")
    assert user.kernels()[-1] == TWICE


def shows_a_program(user):
    user.visit("program.linked.acc.html")
    assert user.kernels() == [*KERNELS, "fill_2_gpu"]
    assert user.text("tbody tr:last-child td:nth-child(2)") == "main.c:2"
    user.click("tbody tr:last-child td:nth-child(3)")
    assert "#pragma acc parallel loop copyout" in user.text("#source .selected")
    assert user.sees("#source .selected") and user.sees("#cuda .cursor")


def tells_instantiations_apart(user):
    user.visit("twins.html")
    assert user.sees("th:last-child") and user.sees("tbody td:last-child")
    assert user.each("tbody td:nth-child(8)") == ["0", "0", "3"]
    _, near, far = user.kernels()
    user.click(row(4))
    assert user.text("tbody .selected a") == near
    user.click("#cuda .cursor")
    place, count = map(int, user.text("#cuda .matches").split(" of "))
    user.press(*"n" * (count - place))
    user.click("#cuda .cursor")
    assert user.text("tbody .selected a") == far
    user.click("#link")
    user.open(user.clipboard())
    assert (user.selected(), user.text("tbody .selected a")) == ([4], far)


def says_there_are_no_kernels(user):
    user.visit("none.html")
    assert user.sees("#empty") and "none.c has no kernels" in user.text("#empty")


def luminance(colour):
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    linear = [((part + 0.055) / 1.055) ** 2.4 for part in parts]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def has_both_themes(user):
    def colours(selector, name):
        return [*map(luminance, user.each(selector, f"getComputedStyle(e).{name}"))]

    user.click(row(STORE))
    [page] = colours("body", "backgroundColor")
    assert (page < 0.5) == (scheme == "dark")
    for behind in (page, *colours("#source .selected", "backgroundColor")):
        for text in colours("#source .row, #source .row span, .note", "color"):
            low, high = sorted([text + 0.05, behind + 0.05])
            assert high / low >= 4.5
    user.click("#theme")
    assert (colours("body", "backgroundColor")[0] < 0.5) == (scheme == "light")


with User() as tester:
    for scheme in ("light", "dark"):
        tester.prefer(scheme)
        for step in (
            text_stays_text,
            fits_a_laptop,
            selection_stays,
            counterparts_come_into_view,
            keyboard_follows_selection,
            panes_hide_and_resize,
            links_lead_back,
            copies_exactly,
            sorts_and_filters,
            advice_stands_at_its_line,
            shows_the_profile,
            shows_a_program,
            tells_instantiations_apart,
            says_there_are_no_kernels,
            has_both_themes,
        ):
            tester.visit("page.acc.html")
            step(tester)
            print("passed", step.__name__, scheme)
