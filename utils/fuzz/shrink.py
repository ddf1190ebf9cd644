"""Makes a failing case small, by leaving out the parts marked as removable."""

import re
from collections.abc import Callable
from dataclasses import replace

from program import CLOSE, OPEN, Case

NAME = re.compile(r"\b[a-z]+\d+")


def spans(lines: list[str]) -> list[slice]:
    """The last comes first, so that uses go before their declarations."""
    opened, found = [], []
    for at, line in enumerate(lines):
        if line == OPEN:
            opened.append(at)
        elif line == CLOSE:
            found.append(slice(opened.pop(), at + 1))
    return found[::-1]


def shrink(case: Case, still_fails: Callable[[Case], bool]) -> Case:
    lines, tried = case.code.split("\n"), 0
    while tried < len(found := spans(lines)):
        span = found[tried]
        before, part, after = lines[: span.start], lines[span], lines[span.stop :]
        earlier, own, later = (
            set(NAME.findall(" ".join(text))) for text in (before, part, after)
        )
        smaller = replace(case, code="\n".join(before + after))
        if not (own - earlier) & later and still_fails(smaller):
            case, lines = smaller, before + after
        else:
            tried += 1
    return case
