"""The time and memory that a command takes."""
import resource
import time
from pathlib import Path
from typing import NamedTuple

from .tools import Word, run


class Cost(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float


def measure(command: list[Word], scratch: Path) -> Cost:
    # A child's peak memory starts from its parent's at the fork, so the parent must be small: GNU time, not Python.
    # Its own clock ticks in hundredths of a second, so the times are taken here, and include starting it.
    peak = scratch / "peak"
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    run("/usr/bin/time", "--format=%M", f"--output={peak}", *command)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Cost(wall, cpu, int(peak.read_text()) / 1024)
