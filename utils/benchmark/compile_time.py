"""Times whole compiler commands, on files written to the current folder."""

import os
import statistics
import subprocess
import time
from pathlib import Path

SAXPY = """
void saxpy{number}(int n, float a, const float *restrict x, float *restrict y) {{
{directive}
  for (int i = 0; i < n; ++i)
    y[i] += a * x[i] + {number};
}}
"""
DIRECTIVE = "#pragma acc parallel loop copyin(x[:n]) copy(y[:n])"
SUM = """
void saxpy0(int n, float a, const float *restrict x, float *restrict y) {
#pragma acc parallel loop copyin(x[:n]) reduction(+:a)
  for (int i = 0; i < n; ++i)
    a += x[i];
  *y = a;
}
"""
PRODUCT = """
void saxpy0(int n, float a, const float *restrict x, float *restrict y) {
#pragma acc parallel loop collapse(2) copyin(x[:n * n]) copyout(y[:n * n])
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
      float sum = 0;
      for (int k = 0; k < n; ++k)
        sum += x[i * n + k] * x[k * n + j];
      y[i * n + j] = a * sum;
    }
}
"""
MAIN = """
int main(void) {
  static float x[1000], y[1000];
  saxpy0(1000, 2, x, y);
  printf("%g\\n", y[0]);
}
"""
CUDA = """
__global__ void saxpy(int n, float a, const float *x, float *y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] += a * x[i];
}
void saxpy0(int n, float a, const float *x, float *y) {
  float *both;
  cudaMalloc(&both, 2 * n * sizeof *x);
  cudaMemcpy(both, x, n * sizeof *x, cudaMemcpyHostToDevice);
  cudaMemcpy(both + n, y, n * sizeof *y, cudaMemcpyHostToDevice);
  saxpy<<<(n + 127) / 128, 128>>>(n, a, both, both + n);
  cudaMemcpy(y, both + n, n * sizeof *y, cudaMemcpyDeviceToHost);
  cudaFree(both);
}
"""


def program(name: str, functions: str) -> str:
    Path(name).write_text("#include <stdio.h>\n" + functions + MAIN)
    return name


def loops(count: int, directive: str) -> str:
    return "".join(SAXPY.format(number=n, directive=directive) for n in range(count))


def write_programs() -> dict[str, tuple[str, int]]:
    """Each file, and how many times to compile it."""
    one = loops(1, DIRECTIVE)
    return {
        "One kernel": (program("one.c", one), 25),
        "One reduction": (program("sum.c", SUM), 25),
        "One widened stream": (program("wide.c", one.replace("int ", "long ")), 25),
        "One tiled product": (program("product.c", PRODUCT), 25),
        "No directives": (program("plain.c", loops(1, "")), 25),
        "100 kernels": (program("100.c", loops(100, DIRECTIVE)), 9),
        "1,000 kernels": (program("1000.c", loops(1000, DIRECTIVE)), 3),
    }


def cost(command: list[str]) -> tuple[float, float, float]:
    """Seconds, CPU seconds, and megabytes of the largest process."""
    start = time.monotonic()
    child = subprocess.Popen([*command, "-O2", "-o", "program"])
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    cpu = usage.ru_utime + usage.ru_stime
    return time.monotonic() - start, cpu, usage.ru_maxrss / 1024


def compare(compiler: str, gcc: list[str], nvcc: str) -> None:
    programs = write_programs()
    others = {
        "One kernel": {
            "acc2cuda -gpu=cc90": [compiler, "-gpu=cc90"],
            "acc2cuda -gpu=emulate": [compiler, "-gpu=emulate"],
            "GCC with nvptx offload": gcc,
        },
        "One reduction": {"GCC with nvptx offload": gcc},
        "One widened stream": {"acc2cuda -gpu=plain": [compiler, "-gpu=plain"]},
        "One tiled product": {"acc2cuda -gpu=plain": [compiler, "-gpu=plain"]},
        "No directives": {"Clang": ["clang-22"]},
    }
    commands = {
        f"{title} | {name}": ([*command, file], rounds)
        for title, (file, rounds) in programs.items()
        for name, command in {"acc2cuda": [compiler], **others.get(title, {})}.items()
    }
    commands["One kernel, in CUDA | nvcc"] = [nvcc, program("one.cu", CUDA)], 9

    # Taking the commands in turn spreads any other load over all of them.
    costs: dict[str, list[tuple[float, float, float]]] = {n: [] for n in commands}
    for turn in range(max(rounds for _, rounds in commands.values())):
        for name, (command, rounds) in commands.items():
            if turn < rounds:
                costs[name].append(cost(command))
    print("| File | Compiler | Seconds | CPU seconds | MB |\n" + "|---" * 5 + "|")
    for name, runs in costs.items():
        seconds, cpu, megabytes = map(min, zip(*runs, strict=True))
        print(f"| {name} | {seconds:.3f} | {cpu:.3f} | {megabytes:.0f} |")


def compare_builds(compiler: str, other: str) -> None:
    """A machine's speed drifts, so each run is set against the one beside it."""
    print("| File | CPU time, of the other build's |\n|---|---|")
    for title, (file, rounds) in write_programs().items():
        ratios = [
            cost([compiler, file])[1] / cost([other, file])[1] for _ in range(rounds)
        ]
        print(f"| {title} | {statistics.median(ratios):.2f} |", flush=True)
