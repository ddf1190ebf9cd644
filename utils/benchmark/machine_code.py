"""Counts what the kernels in a cubin for sm_90 do in one iteration.

An iteration is recognised by an instruction that the algorithm needs a known
number of times, so unrolling on either side cancels out.
"""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

LOAD = r"LDG|LD\b"
STORE = r"STG|ST\b|REDG|ATOMG"


@dataclass(frozen=True)
class Iteration:
    marker: str
    markers: int = 1
    # Whether each thread takes one iteration or one tile. Then it also pays for
    # the code before its loop, so the whole kernel is counted.
    whole_kernel: bool = False
    # Whether memory is read around the innermost loop, for tiles whose size is
    # each version's own. Only the simulator can compare those accesses.
    tiled: bool = False


ITERATIONS = {
    "triad": Iteration("DFMA", whole_kernel=True),
    "dot": Iteration("DFMA"),
    "jacobi": Iteration("STG"),
    "stencil": Iteration("STG", whole_kernel=True),
    "product": Iteration("FFMA", 16, tiled=True),
    "transpose": Iteration("STG", whole_kernel=True),
    "csr": Iteration("DFMA"),
    "nbody": Iteration(r"MUFU\.RSQ", tiled=True),
    "histogram": Iteration("ATOMS"),
    "base64": Iteration(r"LDG\.E\.[US]8", 7, whole_kernel=True),
}


@dataclass(frozen=True)
class Cost:
    instructions: float
    loads: float
    stores: float
    barriers: float
    registers: int
    spilled_bytes: int
    occupancy: int


@dataclass(frozen=True)
class Kernel:
    opcodes: list[str]
    loops: list[range]

    def count(self, pattern: str, part: range) -> int:
        return sum(bool(re.match(pattern, self.opcodes[i])) for i in part)

    def innermost(self, marker: str) -> range:
        """Of the smallest loops that hold the marker, the most unrolled."""
        holding = [loop for loop in self.loops if self.count(marker, loop)]
        smallest = [
            loop
            for loop in holding
            if not any(o != loop and o[0] in loop and o[-1] in loop for o in holding)
        ]
        return max(smallest, key=lambda loop: self.count(marker, loop))


def workload_of(kernel: str) -> str:
    from_cub = re.search("Device(Histogram|Scan)", kernel)
    return from_cub[1].lower() if from_cub else kernel.split("_")[0]


def parse_kernel(listing: str) -> Kernel:
    opcodes: list[str] = []
    labels: dict[str, int] = {}
    loops: dict[str, range] = {}
    # The slow paths of shuffles, division and square root follow the kernel.
    slow = [re.escape(name) for name in re.findall(r"BRA\.DIV.*`\((.+)\)", listing)]
    end = re.compile("^(?:" + "|".join([r"\$\S*", *slow]) + "):", re.MULTILINE)
    for line in end.split(listing)[0].splitlines():
        if label := re.match(r"(\.L_\w+):", line):
            labels[label[1]] = len(opcodes)
        elif found := re.match(r"\s*/\*\w+\*/\s+(?:@\S+\s+)?([\w.]+)", line):
            target = re.search(r"BRA.*`\((\.L_\w+)\)", line)
            if target and labels.get(target[1]) == len(opcodes):
                break  # The branch to itself that pads the kernel.
            opcodes.append(found[1])
            if target and target[1] in labels:
                loops[target[1]] = range(labels[target[1]], len(opcodes))
    return Kernel(opcodes, list(loops.values()))


def occupancy(registers: int, shared_bytes: int, threads: int) -> int:
    """The percentage of an sm_90 multiprocessor's 64 warps that can be resident."""
    warps = -(-threads // 32)
    by_registers = 16384 // (-(-registers // 8) * 8 * 32) * 4 // warps
    by_shared = 228 * 1024 // (shared_bytes + 1024)
    return min(32, 64 // warps, by_registers, by_shared) * warps * 100 // 64


def cost_of(kernel: Kernel, iteration: Iteration) -> tuple[float, ...]:
    marker = iteration.marker
    whole = range(len(kernel.opcodes))
    part = whole if iteration.whole_kernel else kernel.innermost(marker)
    trips = kernel.count(marker, part) / iteration.markers
    counts = [kernel.count(p, part) / trips for p in (LOAD, STORE, "BAR")]
    if iteration.tiled:
        counts = [0, 0, 0]
    return len(part) / trips, *counts


def measure(ptx: Path, ptxas: str, nvdisasm: str) -> dict[str, Cost]:
    """The cost of each workload, whose kernel's name starts with the workload's."""
    cubin = ptx.with_suffix(".cubin")
    command = [ptxas, "-arch=sm_90", "-v", str(ptx), "-o", str(cubin)]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    listing = subprocess.check_output([nvdisasm, "-c", cubin], text=True)
    parts = re.split(r"^\.text\.(\w+):", listing, flags=re.MULTILINE)
    source = ptx.read_text()

    def number(pattern: str, text: str) -> int:
        found = re.search(pattern, text, re.DOTALL)
        return int(found[1]) if found else 0

    costs = {}
    for name, text in zip(parts[1::2], parts[2::2], strict=True):
        workload, kernel = workload_of(name), parse_kernel(text)
        iteration = ITERATIONS.get(workload)
        if not iteration or name.endswith("_small"):
            continue
        if not any(re.match(iteration.marker, o) for o in kernel.opcodes):
            continue
        usage = report.split(f"entry function '{name}'")[1].split("Compiling")[0]
        registers = number(r"Used (\d+) registers", usage)
        threads = number(rf"\.entry {name}\b.*?\.maxntid (\d+)", source)
        instructions, loads, stores, barriers = cost_of(kernel, iteration)
        costs[workload] = Cost(
            instructions,
            loads,
            stores,
            barriers,
            registers,
            number(r"(\d+) bytes spill stores", usage),
            occupancy(registers, number(r"(\d+) bytes smem", usage), threads),
        )
    return costs


def missed_targets(ours: Cost, baseline: Cost) -> list[str]:
    missed = {
        "instructions": ours.instructions > 1.1 * baseline.instructions,
        "loads": ours.loads > baseline.loads,
        "stores": ours.stores > baseline.stores,
        "barriers": ours.barriers > baseline.barriers,
        "spills": ours.spilled_bytes > 0,
        "occupancy": ours.occupancy < baseline.occupancy,
    }
    return [name for name, is_missed in missed.items() if is_missed]
