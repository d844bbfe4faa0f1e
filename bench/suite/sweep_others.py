"""The sweep's times for the commands other than the main jobs. They have no bars."""
import re
from pathlib import Path

from . import costs, interfaces, tools
from .sweep_jobs import LEVEL, Job
from .tools import Word, jdk, run

FRAMES = 100


def trace_through(mapping: str) -> str:
    """Frames from all over the program."""
    frames, holder = [], ""
    for line in mapping.splitlines():
        if found := re.fullmatch(r"\S+ -> (\S+):", line):
            holder = found[1]
        elif found := re.fullmatch(r" +(\d+):\d+:.* -> (\S+)", line):
            frames.append(f"\tat {holder}.{found[2]}(SourceFile:{found[1]})\n")
    return "".join(["java.lang.Error\n", *frames[:: max(1, len(frames) // FRAMES)]])


def commands(job: Job, r8_jar: Path, scratch: Path) -> dict[str, list[Word]]:
    cortado, mapping, trace, dex = tools.cortado(), scratch / "map", scratch / "trace", scratch / "each.zip"
    shrink: list[Word] = [cortado, *job.own_words(scratch)]
    run(*shrink, "--mapping", mapping)
    trace.write_text(trace_through(mapping.read_text()))
    run(cortado, "d8", *LEVEL, "--intermediate", "--file-per-class", "--output", dex, job.jar)
    ir: list[Word] = [cortado, "ir", job.jar, "--method", f"{job.main}.main"]
    merge: list[Word] = ["--release", *LEVEL, "--output", scratch / "merged.zip", dex]
    peer: list[Word] = [jdk() / "bin/java", "-cp", r8_jar]
    return {
        "retrace": [cortado, "retrace", mapping, trace],
        "By launcher": [*interfaces.launcher("Retrace"), mapping, trace],
        "R8's": [*peer, interfaces.MAIN_CLASSES["Retrace"], mapping, trace],
        "Merging": [cortado, "d8", *merge],
        "D8's": [*peer, interfaces.MAIN_CLASSES["D8"], *merge],
        "why": [cortado, "why", "--trust-rules", "--rules", job.rules, job.jar, job.main],
        "ir": ir,
        "ir --html": [*ir, "--html", scratch / "ir.html"],
        "shrink --report": [*shrink, "--report", scratch / "report.html"],
    }


def report(names: list[str], r8_jar: Path, runs: int, scratch: Path) -> None:
    for number, name in enumerate(names):
        timed = commands(Job("shrink", name), r8_jar, scratch)
        if number == 0:
            tools.print_header("Seconds", *timed)
        tools.print_row(name, *(f"{costs.median(command, runs, scratch).wall_seconds:.3f}" for command in timed.values()))
    print()
