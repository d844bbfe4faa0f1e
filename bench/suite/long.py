"""Long jobs as executables, with and without a profile, beside HotSpot with default flags."""
import argparse
import hashlib
import json
import os
import shlex
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from . import costs, long_inputs, tools, workloads
from .costs import Cost
from .tools import Failure, Word, jdk, run

INPUTS = list(long_inputs.TABLE)
# The most that the geometric mean of our wall time may be, as a multiple of HotSpot's, and the most for one job.
MEAN_BARS = {"plain": 1.1, "pgo": 0.9}
WORST_BAR = 1.6


def run_job(name: str, command: list[Word], folder: Path) -> tuple[Cost, str]:
    """Returns what one run costs, and its result: its status, what it prints and a hash of what it writes."""
    shutil.rmtree(folder / "out", ignore_errors=True)
    cost, done = costs.measure_with(command, folder, lambda timed: subprocess.run(timed, cwd=folder, capture_output=True))
    kept = tuple(workloads.TABLE.get(name, {}).get("only", [""]))
    lines = [line for line in (done.stdout + done.stderr).decode(errors="replace").splitlines() if line.startswith(kept)]
    written = hashlib.sha256()
    for path in sorted(path for path in (folder / "out").rglob("*") if path.is_file()):
        written.update(path.read_bytes())
    return cost, "\n".join([f"exit {done.returncode}, files {written.hexdigest()[:16]}", *lines])


def median_run(name: str, command: list[Word], runs: int, folder: Path) -> tuple[Cost, str]:
    measured, results = zip(*(run_job(name, command, folder) for _ in range(runs)))
    if len(set(results)) > 1:
        raise Failure(f"the result varies between runs of {command[0]}")
    return Cost(*map(statistics.median, zip(*measured))), results[0]


def on_hotspot(name: str, which: str, options: argparse.Namespace, folder: Path) -> tuple[Cost, str]:
    """Measures the job on HotSpot and records that, unless an earlier record will do."""
    own = long_inputs.ROOT / {"h2": "shop.sql", "rhino": "town.js"}.get(name, f"{name}.java")
    key = repr((str(jdk()), long_inputs.TABLE[name][which], own.exists() and own.read_text()))
    record = tools.CACHE / "derived" / f"long-{name}-{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"
    if not (options.cached and record.exists()):
        path = tools.class_path(long_inputs.class_path(name))
        java: list[Word] = [jdk() / "bin/java", "-cp", path, long_inputs.main_class(name)]
        measured = median_run(name, [*java, *long_inputs.arguments(name, which, folder)], options.runs, folder)
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps(measured))
    figures, result = json.loads(record.read_text())
    return Cost(*figures), result


def build(name: str, executable: Path, flags: list[Word]) -> list[Word]:
    """Builds the executable, and returns the start of its command."""
    inputs, main = long_inputs.class_path(name), long_inputs.main_class(name)
    run(tools.cortado(), "native", *inputs, "--main", main, "-o", executable, "--lib", jdk(), *flags)
    return [executable]


def train(name: str, flags: list[Word], folder: Path) -> Path:
    """Runs the training input on an instrumented build, and returns the profile."""
    profile = folder / "train.profile"
    profile.unlink(missing_ok=True)
    command = [*build(name, folder / "instrumented", [*flags, "--pgo-instrument"]), *long_inputs.arguments(name, "train", folder)]
    done = subprocess.run(command, cwd=folder, capture_output=True, env={**os.environ, "CORTADO_PROFILE": str(profile)})
    if not profile.exists():
        raise Failure(f"the training run wrote no profile\n{done.stderr.decode(errors='replace')[-2000:]}")
    return profile


def report_one(name: str, forms: list[str], options: argparse.Namespace, folder: Path) -> dict[str, float]:
    """Prints a row for each form, and returns their ratios of wall time."""
    which = "quick" if options.quick else "full"
    theirs, expected = on_hotspot(name, which, options, folder)
    ratios = {}
    for form in forms:
        flags: list[Word] = options.flags.split()
        if form == "pgo":
            flags += ["--pgo", train(name, flags, folder)]
        command = [*build(name, folder / form, flags), *long_inputs.arguments(name, which, folder)]
        if options.keep:
            (folder / f"{form}.sh").write_text(f'exec "$@" {shlex.join(map(str, command))}\n')
        ours, result = median_run(name, command, options.runs, folder)
        if result != expected:
            raise Failure(f"the result is not HotSpot's\nHotSpot: {expected[:1000]}\n{form}: {result[:1000]}")
        cells = (f"{own:,.{digits}f} | {other:,.{digits}f} | {own / other:.2f}" for own, other, digits in zip(ours, theirs, (2, 2, 0)))
        tools.print_row(name, form, *cells)
        ratios[form] = ours.wall_seconds / theirs.wall_seconds
    return ratios


def report(names: list[str], options: argparse.Namespace) -> int:
    """Returns 1 if a job fails or a bar is missed."""
    forms = ["plain", "pgo"] if options.pgo else ["plain"]
    columns = (title for unit in ("Wall s", "CPU s", "Peak MB") for title in (unit, "HotSpot", "Ratio"))
    tools.print_header("Program", "Build", *columns)
    ratios: dict[str, dict[str, float]] = {}
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            folder = options.keep.resolve() / name if options.keep else Path(scratch)
            folder.mkdir(parents=True, exist_ok=True)
            try:
                ratios[name] = report_one(name, forms, options, folder)
            except Failure as failure:
                print(f"{name} failed: {failure}", flush=True)
    is_met = len(ratios) == len(names)
    for form in forms if ratios else []:
        mean = statistics.geometric_mean(each[form] for each in ratios.values())
        worst, slowest = max((each[form], name) for name, each in ratios.items())
        print(f"\n{form}: the geometric mean of {len(ratios)} wall ratios is {mean:.2f} (at most {MEAN_BARS[form]}); ", end="")
        print(f"the worst is {slowest} at {worst:.2f} (at most {WORST_BAR})")
        is_met &= mean <= MEAN_BARS[form] and worst <= WORST_BAR
    return 0 if is_met else 1
