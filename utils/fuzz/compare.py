#!/usr/bin/env python3
"""Compiles random OpenACC programs and compares their results with serial C's.

A case depends only on its kind and number, so `--first N --count 1` repeats it.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from constructs import make_constructs
from nests import make_nest
from program import Case, Dice, assemble

KINDS = {"nests": make_nest, "constructs": make_constructs}
TARGETS = {
    "emulate": ["-gpu=emulate"],
    "racecheck": ["-gpu=emulate,racecheck"],
    "host": ["-acc=host"],
    "multicore": ["-acc=multicore"],
    # These two are compiled, but not run.
    "ptx": ["-gpu=cc80", "-c"],
    "nvcc": ["-gpu=cc80,nollvm", "-c"],
}
LAUNCH = re.compile(r"launch CUDA .*function=case_(\d+) .*grid=(\S+) block=(\S+)")


def execute(*command: str | Path) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "NV_ACC_NOTIFY": "1"}
    try:
        return subprocess.run(
            command,
            capture_output=True,
            text=True,
            errors="replace",
            env=environment,
            timeout=600,
        )
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, 1, "", "no end within 10 minutes")


class Comparison:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.source = folder / "cases.c"
        self.program = folder / "cases"
        self.failures = 0
        self.parallel: set[int] = set()
        """One launch on many threads, not one for each outer iteration."""

    def fail(self, case: Case, target: str, why: str) -> None:
        self.failures += 1
        path = self.options.keep / f"{self.options.kind}-{case.number}.c"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(assemble([case]))
        lines = [line for line in why.splitlines() if not LAUNCH.search(line)]
        print(f"FAIL: {path} on {target}:", *lines[:3], sep="\n  ", flush=True)

    def build(self, cases: Sequence[Case], *command: str) -> str | None:
        """Returns the compiler's complaint, if it has one."""
        self.source.write_text(assemble(cases))
        result = execute(*command, "-w", self.source, "-o", self.program, "-lm")
        return result.stderr if result.returncode else None

    def run(self, cases: Sequence[Case], target: str) -> dict[int, str]:
        """Goes on after a case that ends the program."""
        checksums: dict[int, str] = {}
        while cases:
            result = execute(self.program, str(cases[0].number))
            lines = re.findall(r"^(\d+) (\w+)$", result.stdout, re.MULTILINE)
            checksums |= {int(number): checksum for number, checksum in lines}
            launches = Counter(
                int(number)
                for number, grid, block in LAUNCH.findall(result.stderr)
                if set(f"{grid}x{block}".split("x")) != {"1"}
            )
            self.parallel |= {number for number in launches if launches[number] == 1}
            if result.returncode or len(lines) < len(cases):
                self.fail(cases[min(len(lines), len(cases) - 1)], target, result.stderr)
            cases = cases[len(lines) + 1 :]
        return checksums

    def check(self, cases: Sequence[Case], target: str, serial: dict[int, str]) -> None:
        flags = TARGETS[target]
        if (complaint := self.build(cases, self.options.compiler, *flags)) is not None:
            if len(cases) == 1:
                self.fail(cases[0], target, complaint)
            else:
                self.check(cases[: len(cases) // 2], target, serial)
                self.check(cases[len(cases) // 2 :], target, serial)
        elif "-c" not in flags:
            checksums = self.run(cases, target)
            for case in cases:
                if checksums.get(case.number) not in (None, serial.get(case.number)):
                    self.fail(case, target, "the result differs from the serial one")

    def compare(self, cases: Sequence[Case]) -> None:
        # The sanitizer shows that a case has a meaning to begin with.
        checks = ["-fsanitize=undefined", "-fsanitize-trap=undefined"]
        if (complaint := self.build(cases, self.options.cc, *checks)) is not None:
            sys.exit(complaint)
        serial = self.run(cases, "serial C")
        for target in self.options.targets:
            self.check(cases, target, serial)


def parse_options() -> argparse.Namespace:
    build = Path(__file__).resolve().parents[2] / "build"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--first", type=int, default=0, help="the first case's seed")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--pack", type=int, default=50, help="cases in one program")
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=["racecheck"])
    parser.add_argument("--compiler", default=str(build / "bin/acc2cuda"))
    parser.add_argument("--cc", default="clang-22", help="for the serial program")
    parser.add_argument(
        "--keep", type=Path, default=build / "fuzz", help="where failing cases go"
    )
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    numbers = range(options.first, options.first + options.count)
    cases = [KINDS[options.kind](number, Dice(number)) for number in numbers]
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(options, Path(folder))
        for start in range(0, len(cases), options.pack):
            comparison.compare(cases[start : start + options.pack])
    print(f"{len(cases)} cases, {comparison.failures} failures")

    independent = {case.number for case in cases if case.independent}
    if not independent or not {"emulate", "racecheck"} & set(options.targets):
        return comparison.failures > 0
    missed = sorted(independent - comparison.parallel)
    hits = len(independent) - len(missed)
    print(f"{hits} of {len(independent)} independent nests ran in parallel")
    if missed:
        print("in order:", *missed[:20], "..." if missed[20:] else "")
    return comparison.failures > 0 or hits < 0.9 * len(independent)


if __name__ == "__main__":
    sys.exit(main())
