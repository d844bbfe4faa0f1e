"""What `cortado native` costs, and how its executables compare with `java` from start to exit."""
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from . import tools, workloads
from .applications import APPLICATIONS
from .costs import Cost, measure
from .tools import Failure, Word, jdk, run

INPUTS = ["hello", "antlr4", *APPLICATIONS]
# What each program must achieve.
BUILD_SECONDS, BUILD_MEGABYTES, SPEED_RATIO, MEMORY_RATIO = 10, 1536, 4, 0.5


def job_cost(command: list[Word], folder: Path, runs: int, scratch: Path) -> tuple[float, float]:
    """Returns milliseconds and peak megabytes. GNU time would add to so short a run, so it only measures memory."""

    def once(prefix: list[Word]) -> float:
        start = time.perf_counter()
        nowhere = subprocess.DEVNULL
        subprocess.run([*prefix, *command], cwd=folder, stdin=nowhere, stdout=nowhere, stderr=nowhere)
        return (time.perf_counter() - start) * 1000

    once(["/usr/bin/time", "--quiet", "--format=%M", f"--output={scratch / 'peak'}"])
    return statistics.median(once([]) for _ in range(runs)), int((scratch / "peak").read_text()) / 1024


def report_one(name: str, runs: int, flags: list[str], scratch: Path) -> list[str]:
    """Returns the goals that it misses."""
    executable = scratch / name
    if name == "hello":
        inputs, main, folder, arguments = [tools.java_tool("Hello")], "Hello", scratch, []
        java: list[Word] = [jdk() / "bin/java", "-cp", inputs[0], main]
        native: list[Word] = [executable]
    else:
        entry, folder = workloads.TABLE[name], workloads.ROOT / name
        inputs, main = workloads.installed_jars(name), entry["main"]
        arguments = [workloads.expand(word, str(scratch / "out")) for word in shlex.split(entry["args"])]
        java, native = workloads.on_jvm(name, inputs), workloads.as_executable(name, [str(executable)])

    build: list[Word] = [tools.cortado(), "native", *inputs, "--main", main, "-o", executable, "--lib", jdk(), *flags]
    cost = Cost(*map(statistics.median, zip(*(measure(build, scratch) for _ in range(runs)))))
    is_wrong = run(*native).stdout != run(*java).stdout if name == "hello" else workloads.difference(name, native)
    if is_wrong:
        raise Failure(f"{name}: the executable's result is not that of java, so its speed means nothing")
    (ours, our_peak), (theirs, their_peak) = (
        job_cost([*command, *arguments], folder, 4 * runs, scratch) for command in (native, java)
    )
    built = [f"{cost.wall_seconds:.2f}", f"{cost.cpu_seconds:.2f}", f"{cost.peak_megabytes:.0f}"]
    figures = [executable.stat().st_size / 2**20, ours, theirs, theirs / ours, our_peak, their_peak]
    tools.print_row(name, *built, *(f"{figure:,.1f}" for figure in figures))
    goals = {
        f"a build in {BUILD_SECONDS} s": cost.wall_seconds <= BUILD_SECONDS,
        f"a build within {BUILD_MEGABYTES:,} MB": cost.peak_megabytes <= BUILD_MEGABYTES,
        f"a job {SPEED_RATIO} times as fast as java's": theirs >= SPEED_RATIO * ours,
        f"at most {MEMORY_RATIO} times java's memory": our_peak <= MEMORY_RATIO * their_peak,
    }
    return [f"{name} misses {goal}" for goal, is_met in goals.items() if not is_met]


def report(names: list[str], runs: int, flags: list[str]) -> int:
    build = ["Build s", "Build CPU s", "Build peak MB", "Size MB"]
    tools.print_header("Program", *build, "Native ms", "java ms", "Ratio", "Native peak MB", "java peak MB")
    missed = []
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            missed += report_one(name, runs, flags, Path(folder))
    print("", *missed, "FAILED" if missed else "passed", sep="\n")
    return int(bool(missed))
