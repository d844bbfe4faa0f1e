"""Finds the loop of a function in ARM assembly, and asks llvm-mca how many cycles an iteration takes."""
import re
from pathlib import Path
from typing import NamedTuple

from . import tools
from .tools import Failure, Word, jdk, run

ITERATIONS = 200
BRANCH = re.compile(r"(?:b\.?(?:eq|ne|cs|hs|cc|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?(?:\.[nw])?|[ct]bn?z)\s.*?([.\w]+)$")
LISTING = re.compile(r"^method [^\n]*Kernels\.(\w+)\(.*?^; code[^\n]*\n(.*?)(?=^method |\Z)", re.M | re.S)
RETURN = re.compile(r"ret\b|bx\s+lr|pop.*pc")


class Target(NamedTuple):
    gcc: str
    # For the disassembler.
    triple: str
    features: str
    # Each core's triple.
    cores: dict[str, str]


TARGETS = {
    "aarch64": Target("aarch64-linux-gnu-gcc", "aarch64", "", {"cortex-a53": "aarch64", "cortex-a55": "aarch64"}),
    "armv7": Target(
        "arm-linux-gnueabihf-gcc",
        "thumbv7a",
        "+vfp3,+hwdiv",
        {"cortex-r52": "thumbv8r-none-eabihf", "cortex-m7": "thumbv7em-none-eabihf"},
    ),
}


class Estimate(NamedTuple):
    cycles: float
    # How many instructions the core's model does not know.
    skipped: int


def loop_of(name: str, lines: list[str]) -> slice:
    """From a label to the first branch back to it. A kernel's loop has one path, so other branches leave it."""
    labels: dict[str, int] = {}
    for number, line in enumerate(lines):
        if line.endswith(":"):
            labels[line[:-1]] = number
        elif (branch := BRANCH.match(line)) and branch[1] in labels:
            loop = slice(labels[branch[1]], number + 1)
            if not any(map(RETURN.match, lines[loop])):
                return loop
    raise Failure(f"{name} has no loop")


def from_cortado(target: str, names: list[str], flags: list[str], scratch: Path) -> dict[str, list[str]]:
    """Disassembles the bytes, so that what is modelled is what would run."""
    inputs: list[Word] = [tools.java_tool("Kernels"), "--main", "Kernels", "--lib", jdk(), "--no-vectorize"]
    printed = run(tools.cortado(), "ir", *inputs, "--target", target, "--method", "Kernels.*", *flags).stdout
    listings = dict(LISTING.findall(printed))
    loops = {}
    for name in names:
        rows = re.findall(r"^(?:(\w+:)|\s+[0-9a-f]+  ([0-9a-f]+) +([^;\n]*))", listings[name], re.M)
        loop = rows[loop_of(name, [label or text.strip() for label, _, text in rows])]
        code = bytes.fromhex("".join(digits for _, digits, _ in loop))
        (scratch / "bytes").write_text(" ".join(map(hex, code)))
        machine = [f"-triple={TARGETS[target].triple}", f"-mattr={TARGETS[target].features}"]
        done = run("llvm-mc-19", "--disassemble", *machine, scratch / "bytes")
        if done.stderr:
            raise Failure(f"{name} does not disassemble:\n{done.stderr}")
        loops[name] = instructions(done.stdout.splitlines())
    return loops


def from_gcc(target: str, names: list[str]) -> dict[str, list[str]]:
    printed = run(TARGETS[target].gcc, "-O2", "-S", "-o", "-", tools.BENCH / "c/kernels.c").stdout
    functions = dict(re.findall(r"^(\w+):\n(.*?)^\s*\.size", printed, re.M | re.S))
    loops = {}
    for name in names:
        lines = [line.strip() for line in functions[name].splitlines()]
        loops[name] = instructions(lines[loop_of(name, lines)])
    return loops


def instructions(lines: list[str]) -> list[str]:
    return [line for line in map(str.strip, lines) if line[:1].isalpha()]


def model(loops: dict[str, list[str]], core: str, triple: str, scratch: Path) -> dict[str, Estimate]:
    regions = ["\n".join([f"# LLVM-MCA-BEGIN {name}", *loop, "# LLVM-MCA-END\n"]) for name, loop in loops.items()]
    (scratch / "loops.s").write_text("".join(regions))
    options = [f"-mtriple={triple}", f"-mcpu={core}", f"-iterations={ITERATIONS}", "-all-views=false", "-summary-view"]
    printed = run("llvm-mca-19", *options, "-skip-unsupported-instructions=lack-sched", scratch / "loops.s").stdout
    found = re.findall(r"Code Region - (\w+)\s+Iterations: +\d+\s+Instructions: +(\d+)\s+Total Cycles: +(\d+)", printed)
    if [name for name, _, _ in found] != list(loops):
        raise Failure(f"llvm-mca left out a kernel on {core}")
    return {
        name: Estimate(int(cycles) / ITERATIONS, len(loops[name]) - int(count) // ITERATIONS)
        for name, count, cycles in found
    }
