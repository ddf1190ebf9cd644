"""Builds and runs many cases as one program, and tells what became of each."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from program import Case, assemble


@dataclass(frozen=True)
class Target:
    flags: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)

    @property
    def offloads(self) -> bool:
        return "ACC_DEVICE_TYPE" in self.environment


SERIAL = Target(["-fsanitize=undefined", "-fsanitize-trap=undefined"])
"""The sanitizer shows that a case has a meaning to begin with."""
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
LAUNCH = re.compile(r"^.*launch CUDA .*grid=(\S+) block=(\S+).*\n", re.MULTILINE)
REPORT = re.compile(r"^(\d+ \w+)\n", re.MULTILINE)
"""A case's number and its checksum."""


@dataclass(frozen=True)
class Outcome:
    complaint: str = ""
    checksum: str = ""
    parallel: bool = False
    """One launch on many threads, not one for each outer iteration."""


def finished(printed: str, checksum: str, target: Target) -> Outcome:
    launches = LAUNCH.findall(printed)
    # The host's own result would be right, and prove nothing.
    if target.offloads and not launches:
        return Outcome("no kernel was launched")
    wide = sum(set(f"{grid}x{block}".split("x")) != {"1"} for grid, block in launches)
    return Outcome("", checksum, wide == 1)


@dataclass
class Runner:
    source: Path
    prelude: str
    timeout: int

    def execute(
        self, command: Sequence[str | Path], environment: Mapping[str, str]
    ) -> tuple[int, str]:
        """Both streams come back as one, so that each launch stays with its case."""
        try:
            result = subprocess.run(
                command,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env={**os.environ, **environment},
                timeout=self.timeout,
            )
        except subprocess.TimeoutExpired as late:
            printed = (late.stdout or b"").decode(errors="replace")
            return 1, f"{printed}error: no end within {self.timeout} seconds"
        return result.returncode, result.stdout.decode(errors="replace")

    def run(self, cases: Sequence[Case], target: Target) -> list[Outcome]:
        """Goes on after a case that ends the program."""
        outcomes: list[Outcome] = []
        while rest := cases[len(outcomes) :]:
            command = [str(self.source.with_suffix("")), str(rest[0].number)]
            status, output = self.execute(command, target.environment)
            *parts, last = REPORT.split(output)
            pairs = zip(parts[::2], parts[1::2], strict=True)
            outcomes += [finished(printed, report, target) for printed, report in pairs]
            if status or len(outcomes) < len(cases):
                del outcomes[len(cases) - 1 :]
                outcomes.append(Outcome(LAUNCH.sub("", last) or f"status {status}"))
        return outcomes

    def blamed(self, text: str, messages: str) -> set[int]:
        """The cases on whose lines there are messages, which saves a search."""
        lines = text.split("\n")
        return {
            int(runner[1])
            for line in re.findall(rf"{self.source.name}:(\d+)", messages)
            if int(line) > self.prelude.count("\n")
            and (runner := re.search(r"void run_(\d+)", "".join(lines[int(line) :])))
        }

    def outcomes(
        self, cases: Sequence[Case], compiler: str, target: Target
    ) -> list[Outcome]:
        text = assemble(self.prelude, cases)
        self.source.write_text(text)
        flags = [*target.flags, "-w", "-o", str(self.source.with_suffix("")), "-lm"]
        flags += ["-std=c++20", "-lstdc++"] if self.source.suffix == ".cpp" else []
        status, messages = self.execute([compiler, self.source, *flags], {})
        if not status:
            return self.run(cases, target)
        if len(cases) == 1:
            return [Outcome(messages or f"the compiler's status is {status}")]

        blamed = self.blamed(text, messages)
        groups = [[case] for case in cases if case.number in blamed]
        groups.append([case for case in cases if case.number not in blamed])
        if not blamed:
            groups = [list(cases[: len(cases) // 2]), list(cases[len(cases) // 2 :])]
        found: dict[int, Outcome] = {}
        for group in filter(None, groups):
            numbers = [case.number for case in group]
            found |= zip(numbers, self.outcomes(group, compiler, target), strict=True)
        return [found[case.number] for case in cases]
