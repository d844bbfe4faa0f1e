"""ART's run-tests: which of them a JVM can pass, and how one is run. Nothing here starts cortado."""
import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from . import tools
from .tools import Failure, Word, jdk, run

ELIGIBLE = "eligible"
# Tests that fill the heap end sooner with a small one. ART's own default is the same.
HEAP = "-Xmx256m"
HOTSPOT_SECONDS = 30
LEFT_OUT = re.compile(r"fuzz|crash|security|CVE-", re.IGNORECASE)
# What HotSpot defines by itself, for lambdas, method handles, reflection and annotations.
JVM_OWN = re.compile(r"^(java|javax|jdk|sun|com\.sun)\.|\$\$Lambda\$|\$\$InjectedInvoker|\$Proxy\d+$")


class Result(NamedTuple):
    """Both streams as one, and the status, which is None after a timeout."""

    output: str
    status: int | None


def text(path: Path) -> str:
    return path.read_text(errors="replace") if path.exists() else ""


def execute(command: list[Word], seconds: float, cpu_seconds: int | None = None, folder: Path | None = None) -> Result:
    """Runs a command in `folder`, or in an empty one, and then ends whatever it has started."""
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile() as log:
        environment = {**os.environ, "LC_ALL": "C.UTF-8", "DEX_LOCATION": empty}
        limit = ["prlimit", f"--cpu={cpu_seconds}", "--core=0"] if cpu_seconds else []
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        process = subprocess.Popen([*limit, *command], cwd=folder or empty, env=environment, process_group=0, **streams)
        try:
            status = process.wait(seconds)
        except subprocess.TimeoutExpired:
            status = None
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        log.seek(0)
        return Result(log.read(1 << 24).decode(errors="replace"), status)


def difference(test: Path, result: Result) -> str:
    """Describes the first line that is not as expected, or returns nothing."""
    pairs = zip_longest(text(test / "expected.txt").splitlines(), result.output.splitlines())
    for number, (want, got) in enumerate(pairs, 1):
        if want != got and (got is not None or result.status is not None):
            return f"line {number}: expected {want!r:.100}, got {got!r:.240}"
    return "timed out" if result.status is None else ""


def source_sets(test: Path, first: str = "") -> list[list[Path]]:
    """The files of each run of javac. `src2` replaces classes of `src`, to change them behind their users' backs."""
    first = first or ("src" if (test / "src").exists() else "src-art")
    sets = [[first, "src-multidex"], ["src2"]]
    found = [sorted(file for name in names for file in (test / name).rglob("*.java")) for names in sets]
    return [files for files in found if files]


def source_text(test: Path) -> str:
    return "".join(text(file) for files in source_sets(test) for file in files)


def excluded(test: Path, sources: str) -> str:
    """Returns why a test is not run, whatever it is written in, or nothing."""
    if LEFT_OUT.search(test.name + text(test / "info.txt")) or "fuzz" in sources.lower():
        return "left out: about fuzzing, a crash or security"
    return "needs a JVMTI agent" if "--jvmti" in text(test / "run") else ""


def screen(test: Path) -> str:
    """Returns why a test is not even compiled, or nothing."""
    return excluded(test, source_text(test)) or ("" if source_sets(test) else "has no Java source")


def loads_foreign_classes(classes: Path, log: str) -> bool:
    """Whether HotSpot's log shows a class from outside the JDK and `classes`, or one class twice."""
    loaded = re.findall(r"^(\S+) source: (.*)$", log, re.M)
    own = [(name, source) for name, source in loaded if not JVM_OWN.search(name) and not source.startswith("jrt:")]
    return any(source.rstrip("/") != f"file:{classes}" for _, source in own) or len(set(own)) < len(own)


def loads_classes(test: Path, classes: Path, log: str) -> bool:
    has_proxies = "$Proxy" in log and bool(re.search(r"newProxyInstance|getProxyClass", source_text(test)))
    return has_proxies or loads_foreign_classes(classes, log)


def log_option(log: Path) -> str:
    return f"-Xlog:class+load:file={log}:none:filecount=0"


def judge(test: Path, classes: Path) -> str:
    log = classes.with_name("loaded.log")
    options = [HEAP, "-XX:+UseSerialGC", "-XX:-UsePerfData", log_option(log)]
    if difference(test, execute([jdk() / "bin/java", *options, "-cp", classes, "Main"], HOTSPOT_SECONDS)):
        return "does not print its expected output on HotSpot"
    return "loads classes at run time" if loads_classes(test, classes, text(log)) else ELIGIBLE


def run_jobs(tool: str, libraries: list[Path], jobs: Sequence[Sequence[Word]], folder: Path) -> list[str]:
    """Returns the outputs that could not be made."""
    (folder / "jobs").write_text("".join("\t".join(map(str, job)) + "\n" for job in jobs))
    java: list[Word] = [jdk() / "bin/java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
    class_path = tools.class_path([tools.java_tool(tool, libraries), *libraries])
    return run(*java, "-cp", class_path, tool, folder / "jobs").stdout.splitlines()


def survey(tests: list[Path], folder: Path) -> None:
    verdicts = {test.name: screen(test) for test in tests}
    candidates = [test for test in tests if not verdicts[test.name]]
    print(f"compiling {len(candidates)} tests and running them on HotSpot, once", file=sys.stderr)
    jobs = [[folder / test.name, *files] for test in candidates for files in source_sets(test)]
    failed = run_jobs("CompileAll", [], jobs, folder)
    for test in candidates:
        classes = folder / test.name
        verdicts[test.name] = "does not compile with javac" if str(classes) in failed else judge(test, classes)
        if verdicts[test.name] != ELIGIBLE:
            shutil.rmtree(classes)
    (folder / "verdicts.json").write_text(json.dumps(verdicts, indent=0))


def all_tests(root: Path) -> list[Path]:
    tests = sorted(expected.parent for expected in root.glob("[0-9]*/expected.txt"))
    if not tests:
        raise Failure(f"{root} holds no run-tests: `apt-get source android-platform-art` gives SOURCE")
    return tests


def eligibility(root: Path) -> tuple[Path, dict[str, str]]:
    """Returns a folder with the classes of each eligible test, and every test's verdict."""
    tests = all_tests(root)
    sources = [Path(__file__), jdk() / "bin/java", *(test / "expected.txt" for test in tests)]
    folder = tools.cached("art", sources, lambda folder: survey(tests, folder))
    return folder, json.loads((folder / "verdicts.json").read_text())
