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
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from constructs import make_constructs
from nests import make_nest
from program import Case, Dice, assemble


@dataclass(frozen=True)
class Target:
    flags: Sequence[str] = ()
    environment: Mapping[str, str] = field(default_factory=dict)

    @property
    def offloads(self) -> bool:
        return "ACC_DEVICE_TYPE" in self.environment


KINDS = {"nests": make_nest, "constructs": make_constructs}
ON_DEVICE = {"ACC_DEVICE_TYPE": "nvidia", "NV_ACC_NOTIFY": "1"}
SIMULATED = {**ON_DEVICE, "ACC2CUDA_SIMULATE": "1"}
TARGETS = {
    "emulate": Target(["-gpu=emulate"], ON_DEVICE),
    "racecheck": Target(["-gpu=emulate,racecheck"], ON_DEVICE),
    "simulate": Target(["-gpu=cc80"], SIMULATED),
    "simulate-nvcc": Target(["-gpu=cc80,nollvm"], SIMULATED),
    "host": Target(["-acc=host"]),
    "multicore": Target(["-acc=multicore"]),
}
LAUNCH = re.compile(r"launch CUDA .*grid=(\S+) block=(\S+)")
REPORT = re.compile(r"^(\d+ \w+)\n", re.MULTILINE)
"""A case's number and its checksum."""


def execute(
    *command: str | Path, environment: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    """Both streams come back as one, so that each launch stays with its case."""
    try:
        return subprocess.run(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            env={**os.environ, **(environment or {})},
            timeout=600,
        )
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, 1, "no end within 10 minutes")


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
        return result.stdout if result.returncode else None

    def run(self, cases: Sequence[Case], target: str) -> dict[int, str]:
        """Goes on after a case that ends the program."""
        checksums: dict[int, str] = {}
        how = TARGETS.get(target, Target())
        while cases:
            first = str(cases[0].number)
            result = execute(self.program, first, environment=how.environment)
            parts = REPORT.split(result.stdout)
            printed, reports = parts[::2], parts[1::2]
            for case, text, report in zip(cases, printed, reports, strict=False):
                launches = LAUNCH.findall(text)
                # The host's own result would be right, and prove nothing.
                if how.offloads and not launches:
                    self.fail(case, target, "no kernel was launched")
                    continue
                checksums[case.number] = report
                if sum(set(f"{g}x{b}".split("x")) != {"1"} for g, b in launches) == 1:
                    self.parallel.add(case.number)
            if result.returncode or len(reports) < len(cases):
                self.fail(cases[min(len(reports), len(cases) - 1)], target, printed[-1])
            cases = cases[len(reports) + 1 :]
        return checksums

    def check(self, cases: Sequence[Case], target: str, serial: dict[int, str]) -> None:
        flags = TARGETS[target].flags
        if (complaint := self.build(cases, self.options.compiler, *flags)) is not None:
            if len(cases) == 1:
                self.fail(cases[0], target, complaint)
            else:
                self.check(cases[: len(cases) // 2], target, serial)
                self.check(cases[len(cases) // 2 :], target, serial)
        else:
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
    if not independent or not any(TARGETS[name].offloads for name in options.targets):
        return comparison.failures > 0
    missed = sorted(independent - comparison.parallel)
    hits = len(independent) - len(missed)
    print(f"{hits} of {len(independent)} independent nests ran in parallel")
    if missed:
        print("in order:", *missed[:20], "..." if missed[20:] else "")
    return comparison.failures > 0 or hits < 0.9 * len(independent)


if __name__ == "__main__":
    sys.exit(main())
