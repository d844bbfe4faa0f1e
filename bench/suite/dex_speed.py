"""What `cortado dex` and `cortado shrink --dex` cost beside D8 and R8, and what a change to one class costs.

Both sides write DEX files into a folder, in release mode and at one level.
"""
import argparse
import tempfile
import zipfile
from pathlib import Path

from . import costs, dex_builds, peer, tools
from .costs import Cost
from .dex_builds import Form, Program
from .tools import Word, jdk, run

API = 26
SHRUNK = "shrink-"
INPUTS = ["guava", "h2", "javac", "ecj", "kotlinc", f"{SHRUNK}h2", f"{SHRUNK}javac", f"{SHRUNK}ecj", "merge"]
CHANGED_CLASS = "org/eclipse/jdt/internal/compiler/Compiler"


def measure_build(name: str, options: argparse.Namespace, scratch: Path) -> None:
    program = Program.named(name.removeprefix(SHRUNK))
    form = Form("shrunk" if name.startswith(SHRUNK) else "dexed", API, "release")
    ours, theirs = scratch / "ours", scratch / "theirs"
    for folder in ours, theirs:
        folder.mkdir()
    is_whole = dex_builds.build(program, form, ours, tools.MANY_THREADS, []).is_whole
    words = (dex_builds.own_command if is_whole else dex_builds.compatible_command)(program, form, ours)
    level = ["--min-api", str(API)]
    cost = costs.median([tools.cortado(), *words, "--lib", jdk(), *level, *options.flags.split()], options.runs, scratch)
    costs.print_row(name, f"cortado {words[0]}", list(cost))
    if options.peer:
        arguments: list[Word] = ["--release", *level, "--lib", peer.library(), "--output", theirs, peer.program(program.jars)]
        if form.kind == "shrunk":
            arguments += ["--pg-conf", program.rules(scratch / "rules.pro")]
        costs.compare_peer("R8" if form.kind == "shrunk" else "D8", options.peer, arguments, options.warm_rounds, cost, scratch)


def measure_merge(runs: int, scratch: Path) -> None:
    """The rest of ecj is dexed beforehand: to one file, or to one for each class as in Gradle's builds."""
    jar = Program.named("ecj").jars[0]
    changed, rest, one = scratch / "Changed.class", scratch / "rest.jar", scratch / "one.zip"
    with zipfile.ZipFile(rest, "w") as copy:
        for name, content in peer.entries([jar]):
            if name == f"{CHANGED_CLASS}.class":
                changed.write_bytes(content)
            else:
                copy.writestr(name, content)
    (scratch / "merged").mkdir()
    d8: list[Word] = [tools.cortado(), "d8", "--min-api", str(API)]
    dex: list[Word] = [*d8, "--intermediate", "--lib", jdk(), "--classpath", jar]
    for label, flags in ("one file", []), ("a file per class", ["--file-per-class-file"]):
        run(*dex, *flags, rest, "--output", scratch / "rest.zip")
        first = costs.median([*dex, *flags, changed, "--output", one], runs, scratch)
        second = costs.median([*d8, scratch / "rest.zip", one, "--output", scratch / "merged"], runs, scratch)
        both = Cost(first[0] + second[0], first[1] + second[1], max(first[2], second[2]))
        costs.print_row(f"one class into ecj, {label}", "cortado d8, twice", list(both))


def report(names: list[str], options: argparse.Namespace) -> None:
    costs.print_header()
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            if name == "merge":
                measure_merge(options.runs, Path(folder))
            else:
                measure_build(name, options, Path(folder))
