"""What `bench/art` and `bench/openjdk` share: their flags, the choice of tests, the build and the summary."""
import argparse
import collections
import os
import random
import shlex
from collections.abc import Iterable
from pathlib import Path

from . import art, tools
from .tools import Word

REQUIRED_RATE = 0.9
BUILD_SECONDS = 300


def parser(description: str | None) -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    flags.add_argument("source", type=Path, metavar="SOURCE")
    flags.add_argument("names", nargs="*", metavar="NAME", help="only tests whose names start with one of these")
    flags.add_argument("--target", choices=tools.EMULATORS, help="build for this target, and run under qemu")
    flags.add_argument("--eligible", action="store_true", help="print each test's eligibility, and run nothing")
    flags.add_argument("--failed", action="store_true", help="only tests that failed when last run")
    flags.add_argument("--sample", type=int, metavar="N", help="only N tests, always the same")
    flags.add_argument("--jobs", type=int, default=os.cpu_count(), help="tests at a time (default: one a core)")
    flags.add_argument("--timeout", type=float, default=60, metavar="SECONDS", help="for one run (default: 60)")
    flags.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the executables and their output here")
    flags.add_argument("--flags", default="", help="more flags for cortado, as in --flags=--check")
    return flags


def print_verdicts(verdicts: dict[str, str]) -> None:
    print(*(f"{name}: {verdict}" for name, verdict in verdicts.items()), "", sep="\n")
    for verdict, count in collections.Counter(verdicts.values()).most_common():
        print(f"{count:4} {verdict}")


def sample(names: list[str], options: argparse.Namespace) -> list[str]:
    """Applies `--sample`, and checks that there is something to run and something to run it with."""
    if options.sample is not None:
        names = sorted(random.Random(0).sample(names, min(options.sample, len(names))))
    if not names:
        raise tools.Failure("no eligible test is chosen")
    tools.emulator(options.target)
    tools.cortado()
    return names


def build_failure(command: list[Word], output: Path, options: argparse.Namespace) -> str:
    """Runs cortado, and returns what went wrong, or nothing."""
    target = ["--target", options.target] if options.target else []
    flags: list[Word] = ["-o", output, "--lib", tools.jdk(), *target, *shlex.split(options.flags)]
    built = art.execute([tools.cortado(), *command, *flags], BUILD_SECONDS)
    errors = [line for line in built.output.splitlines() if line and not line.startswith(("warning", " "))]
    return "" if built.status == 0 else f"the build failed: {' '.join(errors[:3]):.400}"


def summarize(problems: Iterable[str]) -> int:
    """Prints how many tests have no problem, and returns the exit status."""
    passes = [not problem for problem in problems]
    print(f"{sum(passes)} of {len(passes)} pass ({sum(passes) / len(passes):.1%})")
    return int(sum(passes) < REQUIRED_RATE * len(passes))
