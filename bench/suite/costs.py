"""The time and memory that a command takes."""
import resource
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from . import peer, tools
from .tools import Word, jdk, run

Done = TypeVar("Done")


class Cost(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float


def measure(command: list[Word], scratch: Path) -> Cost:
    return measure_with(command, scratch, lambda timed: run(*timed))[0]


def measure_with(command: list[Word], scratch: Path, start_and_wait: Callable[[list[Word]], Done]) -> tuple[Cost, Done]:
    # A child's peak memory starts from its parent's at the fork, so the parent must be small: GNU time, not Python.
    # Its own clock ticks in hundredths of a second, so the times are taken here, and include starting it.
    peak = scratch / "peak"
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = start_and_wait(["/usr/bin/time", "--quiet", "--format=%M", f"--output={peak}", *command])
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Cost(wall, cpu, int(peak.read_text()) / 1024), done


def median(command: list[Word], runs: int, scratch: Path) -> Cost:
    return Cost(*map(statistics.median, zip(*(measure(command, scratch) for _ in range(runs)))))


def print_header() -> None:
    tools.print_header("Input", "Tool", "Wall s", "CPU s", "Peak MB", "Wall ratio", "CPU ratio", "Memory ratio")


def print_row(name: str, tool: str, figures: list[float], ours: Cost | None = None) -> None:
    cells = [f"{figure:,.{digits}f}" for figure, digits in zip(figures, (3, 3, 0))]
    ratios = [f"{theirs / own:,.1f}" for theirs, own in zip(figures, ours or ())]
    tools.print_row(name, tool, *(cells + [""] * 3)[:3], *(ratios + [""] * 3)[:3])


def compare_peer(tool: str, jar: Path, arguments: list[Word], warm_rounds: int, ours: Cost, scratch: Path) -> None:
    """Prints the rows of D8 or R8, cold and warm. Peak memory belongs to a process, so a warm round has none."""
    java: list[Word] = [jdk() / "bin/java", peer.HEAP, "-cp", tools.class_path([jar, tools.java_tool("Warm")])]
    main = f"com.android.tools.r8.{tool}"
    print_row("", tool, list(measure([*java, main, *arguments], scratch)), ours)
    if warm_rounds:
        printed = run(*java, "Warm", main, str(warm_rounds), *arguments).stdout
        last = [line for line in printed.splitlines() if line.startswith("round ")][-1]
        print_row("", f"{tool}, warm", [float(word) for word in last.split()[1:]], ours)
