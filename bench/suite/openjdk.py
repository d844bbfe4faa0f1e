"""OpenJDK's library tests: which of them are eligible, and how one is run. Nothing here starts cortado."""
import contextlib
import functools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from . import art, jtreg, tools
from .art import ELIGIBLE, Result, text
from .jtreg import Run, Test, Unsuitable
from .tools import Failure, Word, jdk

FOLDERS = ["java/lang", "java/util", "java/math", "java/io"]
# Part of the cache's name. Raise it when a rule changes: a survey takes a quarter of an hour.
RULES_VERSION = 1
HEAP = "-Xmx768m"
HOTSPOT_CPU_SECONDS = 3
HOTSPOT_WALL_SECONDS = 30
LEFT_OUT = re.compile(r"fuzz|crash|secur|polic(y=|y file)|permission|CVE-|exploit|vulnerab|attack|malicious", re.IGNORECASE)
OTHER_MACHINE = re.compile(r'maxMemory|vm\.gc\.\w|(?<!\()vm\.debug|^(?!.*linux).*os\.family *== ')
LARGE_HEAP = re.compile(r"-Xm[xs](([2-9]|\d\d+)g|\d{4,}m)", re.IGNORECASE)
UNCAUGHT = 'Exception in thread "'
# A rule holds if each of its patterns occurs in the test's own class files.
CLASS_FILE_RULES = [
    ("left out: about fuzzing, a crash or security", [rb"SecurityManager|java/security/Policy"]),
    ("left out: uses the network", [
        rb"java/net/(\w*Socket|Inet|Http|http/|NetworkInterface|ProxySelector)|SocketChannel|DatagramChannel|SocketHandler"
        rb"|java/rmi|javax/(naming|net/|management/remote)|httpserver|tools/attach|getFreePort|getHostname|test/lib/net"
    ]),
    ("left out: uses the network", [rb"(https?|ftp)://", rb"openStream|openConnection|URLClassLoader|getContent"]),
    ("starts another JVM", [rb"ProcessTools|JDKTool(Finder|Launcher)"]),
    ("starts another JVM", [rb"java/lang/Process", rb"java\.home|test\.jdk|bin/java"]),
    ("loads classes at run time", [rb"define(Hidden|Anonymous)?Class"]),
    ("needs a native library", [rb"loadLibrary|WhiteBox"]),
]  # fmt: skip
READS_RESOURCES = re.compile(rb"get(System)?Resource|Bundle|ServiceLoader|Logger|Provider")


class Program(NamedTuple):
    """An eligible test."""

    test: Test
    classes: Path
    # Whether a thread other than the main one dies of an exception, on HotSpot too.
    has_uncaught: bool


def flat(name: str) -> str:
    return name.replace(".java", "").replace("/", ".").replace("#", "-")


def screen(test: Test) -> None:
    """Raises `Unsuitable` if the tags rule the test out."""
    if LEFT_OUT.search(" ".join([test.name, *test.values("summary"), *test.values("run")])):
        raise Unsuitable("left out: about fuzzing, a crash or security")
    if test.values("ignore") or any("TestNG.dirs" in text(folder / "TEST.properties") for folder in test.file.parents):
        raise Unsuitable("is not a plain `@run main`")
    options = [option for run in jtreg.runs(test) for option in run.options]
    if any(map(OTHER_MACHINE.search, test.values("requires"))) or any(map(LARGE_HEAP.match, options)):
        raise Unsuitable("needs another system, a special JVM or a large heap")


def own_class_files(classes: Path) -> bytes:
    files = [file for file in sorted(classes.rglob("*.class")) if not file.is_relative_to(classes / "jdk/test/lib")]
    return b"".join(file.read_bytes() for file in files)


def copy_resources(test: Test, classes: Path) -> None:
    """jtreg puts a test's folder on its class path."""
    for file in test.file.parent.rglob("*"):
        if file.is_file() and file.suffix not in (".java", ".class", ".sh", ".jar"):
            copy = classes / file.relative_to(test.file.parent)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


@functools.cache
def offline() -> list[Word]:
    """What goes before a command to leave it without a network, where the kernel allows that."""
    words = ["unshare", "--net", "--map-root-user"]
    return [*words] if shutil.which("unshare") and subprocess.run([*words, "true"], capture_output=True).returncode == 0 else []


@contextlib.contextmanager
def scratch_copy(classes: Path) -> Iterator[Path]:
    """A folder for the runs of one test, which may write beside its classes."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        shutil.copytree(classes, folder / "classes")
        for part in ("work", "home", "tmp"):
            (folder / part).mkdir()
        yield folder


def start(test: Test, run: Run, folder: Path, command: Callable[[list[str]], list[Word]], limits: tuple[float, int]) -> Result:
    """Runs what `command` makes of the options, with jtreg's properties. The limits are in wall and CPU seconds."""
    classes, home = folder / "classes", folder / "home"
    properties = {
        "test.src": test.file.parent,
        "test.src.path": tools.class_path(test.source_path()),
        "test.classes": classes,
        "test.class.path": classes,
        "test.root": test.root,
        "test.jdk": jdk(),
        "user.home": home,
        "java.util.prefs.userRoot": home,
        "java.util.prefs.systemRoot": home,
        "java.io.tmpdir": folder / "tmp",
    }

    def expand(word: str) -> str:
        return re.sub(r"\$\{([\w.]+)}", lambda match: str(properties.get(match[1], "")), word)

    options = [HEAP, *(f"-D{name}={value}" for name, value in properties.items()), *map(expand, run.options)]
    return art.execute([*offline(), *command(options), *map(expand, run.arguments)], *limits, folder / "work")


def run_on_hotspot(test: Test, run: Run, folder: Path) -> Result:
    """Raises `Unsuitable` unless the run passes."""
    log = folder / "loaded.log"
    has_collector = any(re.match(r"-XX:\+Use\w+GC$", option) for option in run.options)
    java: list[Word] = [jdk() / "bin/java", "-XX:-UsePerfData", art.log_option(log), "-cp", folder / "classes"]
    java += [flag for flag in tools.BRIEF_JVM if not (has_collector and flag.endswith("GC"))]
    java += [f"--add-{how}={package}=ALL-UNNAMED" for package in test.packages() for how in ("exports", "opens")]
    limits = (HOTSPOT_WALL_SECONDS, HOTSPOT_CPU_SECONDS)
    result = start(test, run, folder, lambda options: [*java, *options, run.main], limits)
    if result.status is None or result.status < 0:
        raise Unsuitable("takes too long on HotSpot")
    if result.status != 0:
        raise Unsuitable("fails on HotSpot")
    if art.loads_foreign_classes(folder / "classes", text(log)):
        raise Unsuitable("loads classes at run time")
    return result


def judge(test: Test, classes: Path) -> bool:
    """Raises `Unsuitable`, or returns whether a thread dies of an exception."""
    code = own_class_files(classes)
    for verdict, patterns in CLASS_FILE_RULES:
        if all(re.search(pattern, code) for pattern in patterns):
            raise Unsuitable(verdict)
    if READS_RESOURCES.search(code):
        copy_resources(test, classes)
    with scratch_copy(classes) as folder:
        return any([UNCAUGHT in run_on_hotspot(test, run, folder).output for run in jtreg.runs(test)])


def survey(tests: list[Test], folder: Path) -> None:
    verdicts = {}
    for test in tests:
        try:
            screen(test)
        except Unsuitable as reason:
            verdicts[test.name] = (str(reason), False)
    candidates = [test for test in tests if test.name not in verdicts]
    print(f"compiling {len(candidates)} tests and running them on HotSpot, once", file=sys.stderr)
    jobs = [[folder / flat(test.name), *jtreg.javac_words(test)] for test in candidates]
    failed = art.run_jobs("CompileAll", [], jobs, folder)

    def decide(test: Test) -> tuple[str, bool]:
        classes = folder / flat(test.name)
        try:
            if str(classes) in failed:
                raise Unsuitable("does not compile with javac")
            return ELIGIBLE, judge(test, classes)
        except Unsuitable as reason:
            shutil.rmtree(classes)
            return str(reason), False

    # Many tests sleep.
    with ThreadPoolExecutor(2 * (os.cpu_count() or 1)) as pool:
        verdicts |= zip((test.name for test in candidates), pool.map(decide, candidates))
    (folder / "verdicts.json").write_text(json.dumps(verdicts, indent=0))


def eligibility(source: Path, prefixes: list[str]) -> tuple[dict[str, str], dict[str, Program]]:
    """Returns the verdict of each test whose name has one of the prefixes, and the eligible ones."""
    root = source.resolve() / "test/jdk"
    if not (root / "TEST.ROOT").exists():
        raise Failure(f"{root} holds no tests: `apt-get source openjdk-17` gives SOURCE")
    verdicts, programs = {}, {}
    for top in FOLDERS:
        if not any(prefix.startswith(top) or top.startswith(prefix) for prefix in prefixes):
            continue
        tests = list(jtreg.tests_below(root, top))
        name = f"openjdk{RULES_VERSION}-{flat(top)}"
        folder = tools.cached(name, [jdk() / "bin/java", root / "TEST.ROOT"], functools.partial(survey, tests))
        found = json.loads((folder / "verdicts.json").read_text())
        for test in tests:
            if test.name.startswith(tuple(prefixes)):
                verdicts[test.name], has_uncaught = found[test.name]
                if verdicts[test.name] == ELIGIBLE:
                    programs[test.name] = Program(test, folder / flat(test.name), has_uncaught)
    return verdicts, programs
