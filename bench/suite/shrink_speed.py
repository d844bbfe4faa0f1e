"""What `cortado shrink` costs beside R8, and how fast the shrunk programs run."""
import argparse
import statistics
import tempfile
import time
from pathlib import Path

from . import costs, peer, shrink, tools, workloads
from .tools import Failure, Word, jdk

INPUTS = ["h2", "javac", "ecj", "kotlinc"]
LABELS = {"plain": "cortado, no rules", "trusted": "cortado"}


def forms(name: str) -> list[str]:
    return [form for form in LABELS if shrink.has_form(name, form)]


def measure_builds(name: str, options: argparse.Namespace, scratch: Path) -> None:
    """The peer gets keep.pro, so its ratios are to the `trusted` form, which comes last."""
    for form in forms(name):
        command = [*shrink.command(name, form, scratch / f"{form}.jar"), *options.flags.split()]
        ours = costs.median(command, options.runs, scratch)
        costs.print_row(name, LABELS[form], list(ours))
    if options.peer and "peer_bytes" in workloads.TABLE[name]:
        arguments: list[Word] = ["--classfile", "--release", "--lib", jdk(), "--output", scratch / "peer.jar"]
        arguments += ["--pg-conf", workloads.ROOT / name / "keep.pro"]
        arguments += [peer.program(workloads.jars(name))]
        costs.compare_peer("R8", options.peer, arguments, options.warm_rounds, ours, scratch)


def measure_jobs(name: str, runs: int, scratch: Path) -> None:
    """The versions take turns, so that a change in the machine's load falls on all alike."""
    paths = {"original": workloads.jars(name)}
    paths |= {form: shrink.run_time_path(name, scratch / f"{form}.jar") for form in forms(name)}
    want = workloads.original_result(name)
    seconds: dict[str, list[float]] = {version: [] for version in paths}
    for _ in range(runs):
        for version, path in paths.items():
            start = time.perf_counter()
            if workloads.result(name, workloads.on_jvm(name, path)) != want:
                raise Failure(f"{name}, {version}: the result differs")
            seconds[version].append(time.perf_counter() - start)
    original = statistics.median(seconds["original"])
    for form in forms(name):
        shrunk = statistics.median(seconds[form])
        tools.print_row(name, form, f"{original:.3f}", f"{shrunk:.3f}", f"{shrunk / original:.2f}")


def report(names: list[str], options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        costs.print_header()
        for name in names:
            (Path(folder) / name).mkdir()
            measure_builds(name, options, Path(folder) / name)
        print()
        tools.print_header("Job", "Form", "Original s", "Shrunk s", "Ratio")
        for name in names:
            measure_jobs(name, options.runs, Path(folder) / name)
