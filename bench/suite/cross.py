"""What building for each target costs, and how much code it gives, beside x86-64."""
import re
import statistics
import tempfile
from pathlib import Path

from . import tools, workloads
from .costs import measure
from .tools import Failure, Word, jdk, run

INPUTS = ["hello", "antlr4"]


def check_job(name: str, target: str, executable: Path) -> None:
    command = [str(word) for word in (*tools.emulator(target), executable)]
    if name == "hello":
        is_wrong = run(*command).stdout != run(jdk() / "bin/java", "-cp", tools.java_tool("Hello"), "Hello").stdout
    else:
        is_wrong = bool(workloads.difference(name, workloads.as_executable(name, command)))
    if is_wrong:
        raise Failure(f"{name}: the result on {target} is not that of java, so its figures mean nothing")


def report_one(name: str, runs: int, flags: list[str], scratch: Path) -> None:
    if name == "hello":
        inputs, main = [tools.java_tool("Hello")], "Hello"
    else:
        inputs, main = workloads.installed_jars(name), workloads.TABLE[name]["main"]
    command: list[Word] = [tools.cortado(), "native", *inputs, "--main", main, "--lib", jdk(), *flags]
    builds = {target: [*command, "--target", target, "-o", scratch / target] for target in tools.EMULATORS}
    code = {}
    for target, build in builds.items():
        done = run(*build, "--timings")
        code[target] = int(re.findall(r"^code bytes +(\d+)$", done.stdout + done.stderr, re.M)[0])
        check_job(name, target, scratch / target)
    # The targets take turns, so that a change in the machine's load falls on all of them.
    rounds = [[measure(build, scratch).wall_seconds for build in builds.values()] for _ in range(runs)]
    seconds = dict(zip(builds, map(statistics.median, zip(*rounds))))
    for target in builds:
        time = [f"{seconds[target]:.2f}", f"{seconds[target] / seconds['x86_64']:.2f}"]
        size = [code[target], f"{code[target] / code['x86_64']:.2f}", (scratch / target).stat().st_size]
        tools.print_row(name, target, *time, *size)


def report(names: list[str], runs: int, flags: list[str]) -> None:
    tools.print_header("Program", "Target", "Build s", "Ratio", "Code bytes", "Ratio", "File bytes")
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            report_one(name, runs, flags, Path(folder))
