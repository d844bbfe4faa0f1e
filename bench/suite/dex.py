"""Checks DEX in and out on the workloads. `bench/README.md` describes the forms and the checks."""
import filecmp
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from . import dex_builds, dex_readers, manifests, peer, tools, verdicts, workloads
from .dex_builds import FORMS, INEXPRESSIBLE, NAMES, Form, Program
from .tools import MANY_THREADS, Failure, jdk, run

CHECKS = ["verifier", "readers", "round-trip", "links", "from-d8", "size", "threads"]
SELECTORS = [NAMES, CHECKS, ["dexed", "shrunk"], ["21", "26"], ["debug", "release"]]
WORDS = {word for selector in SELECTORS for word in selector}
# Bytes of DEX from D8 and R8 9.4.17, with `--release --min-api 26` and keep.pro.
PEER_BYTES = {
    "dexed": {"guava": 2_083_232, "h2": 2_177_980, "javac": 2_862_744, "ecj": 5_423_540},
    "shrunk": {"h2": 1_316_688, "javac": 1_550_364, "ecj": 1_502_400},
}
# For the job of a program that has instructions which no level of FORMS can express.
HIGH_FORM = Form("dexed", 35, "release")
# The plug-in is loaded from a jar that is not desugared, yet implements the compiler's interfaces.
MORE_ARGUMENTS = {"kotlinc": ["-Xdisable-default-scripting-plugin"]}
RUN_NATIVELY = "sat4j"


@dataclass
class Run:
    """What was asked for."""

    r8_jar: Path
    words: list[str]
    flags: list[str]
    root: Path

    def wants(self, *words: str) -> bool:
        """Of a selector that the command line does not mention, every word is wanted."""
        asked = [selector for selector in SELECTORS if set(selector) & set(self.words)]
        return all(word in self.words for word in words if any(word in selector for selector in asked))

    def forms(self) -> list[Form]:
        return [form for form in FORMS if self.wants(*map(str, form))]

    def output(self, program: Program, form: Form) -> Path:
        return self.root / program.name / f"{form}.zip"

    def peer_outputs(self, program: Program) -> dict[int, Path]:
        outputs = {api: peer.d8_output(self.r8_jar, program.jars, program.libraries, api) for api in peer.MODE_AT_LEVEL}
        return {api: output for api, output in outputs.items() if output.exists()}


def read_back(program: Program, archive: Path, jar: Path, has_resources: bool) -> list[Path]:
    """Returns the class path on which the archive's code runs."""
    # The Kotlin compiler looks for its resources in the jar that has its classes.
    resources = [] if has_resources else program.resources()
    run(tools.cortado(), "opt", archive, *resources, "-o", jar, *program.library_flags())
    detached = manifests.without_class_path(jar, jar.parent / "detached")
    return [detached, *program.libraries]


def job_outcome(program: Program, path: list[Path], is_whole: bool) -> tuple[list[str], str]:
    """A job may fail only by reaching the throw that stands for an instruction of a higher level."""
    problems = workloads.problems(program.name, path, tools.BRIEF_JVM, MORE_ARGUMENTS.get(program.name, []))
    if not is_whole and any(INEXPRESSIBLE in problem for problem in problems):
        return [], "needs a higher level"
    return problems, "DIFFERENT" if problems else "same"


def link_problems(program: Program, path: list[Path]) -> list[str]:
    """HotSpot verifies every class that comes back, also those that the job does not load."""
    folder = path[0].with_suffix(".link")
    folder.mkdir()
    before = verdicts.on_originals(program.name, program.jars)
    after = verdicts.link(folder, jdk(), [], "jars", path[0], "--", *path[1:])
    inputs = {label.split("/")[1]: verdict for label, verdict in reversed(before.items())}

    def is_worse(name: str, verdict: str) -> bool:
        # A synthetic class may lack a library, as its host does.
        return verdicts.rank(verdict) < verdicts.rank(inputs.get(name, "not judged"))

    worse = [f"{label}: {verdict}" for label, verdict in after.items() if is_worse(label.split("/")[1], verdict)]
    return verdicts.abridged(worse) if verdicts.passed(after) else ["no class verifies"]


def size_outcome(program: Program, form: Form, size: int) -> tuple[list[str], str]:
    limit = PEER_BYTES[form.kind].get(program.name) if (form.api, form.mode) == (26, "release") else None
    if limit is None:
        return [], ""
    return [f"{size:,} bytes are more than the peer's {limit:,}"] * (size > limit), f"{size / limit:.3f}"


def check_form(asked: Run, program: Program, form: Form) -> list[str]:
    output = asked.output(program, form)
    command, is_whole = dex_builds.build(program, form, output, MANY_THREADS, asked.flags)
    size = dex_builds.dex_bytes(output)
    problems, ratio = size_outcome(program, form, size) if asked.wants("size") else ([], "")
    counts = result = ""
    if asked.wants("threads") and form.mode == "release":
        serial = output.parent / "one-thread" / output.name
        dex_builds.build(program, form, serial, 1, asked.flags)
        if not filecmp.cmp(output, serial, shallow=False):
            problems.append(f"one thread and {MANY_THREADS} write different bytes")
    if asked.wants("verifier"):
        allowed = dex_readers.kinds_of_peer(list(asked.peer_outputs(program).values()))
        found, counts = dex_readers.art_problems(output, allowed)
        problems += found
    if asked.wants("readers"):
        problems += dex_readers.dexdump_problems(output)

    has_rules = command != "r8" or program.keep_rules
    runs_job = asked.wants("round-trip") and program.has_job and has_rules
    links = asked.wants("links") and form.kind == "dexed" and peer.MODE_AT_LEVEL.get(form.api) == form.mode
    if runs_job or links:
        path = read_back(program, output, output.with_suffix(".jar"), command != "d8")
        found, result = job_outcome(program, path, is_whole) if runs_job else ([], "")
        problems += found + (link_problems(program, path) if links else [])
    tools.print_row(program.name, form, command, size, ratio, counts, result)
    if result not in ("", "same") and not problems and form == Form("dexed", 26, "release"):
        problems += check_form(asked, program, HIGH_FORM)
    return problems


def check_from_d8(asked: Run, program: Program, api: int) -> list[str]:
    archive = asked.peer_outputs(program).get(api)
    if archive is None:
        return []
    path = read_back(program, archive, asked.root / program.name / f"d8-{api}.jar", False)
    problems, result = job_outcome(program, path, True) if program.has_job else ([], "")
    problems += link_problems(program, path) if asked.wants("links") or not program.has_job else []
    if program.name == RUN_NATIVELY:
        executable, main = path[0].with_suffix(""), workloads.TABLE[program.name]["main"]
        run(tools.cortado(), "native", archive, *program.resources(), "--main", main, "-o", executable, "--lib", jdk())
        difference = workloads.difference(program.name, workloads.as_executable(program.name, [str(executable)]))
        problems += [f"natively, the result differs\n{difference}"] * bool(difference)
        result += ", natively " + ("DIFFERENT" if difference else "too")
    tools.print_row(program.name, f"{api}-{peer.MODE_AT_LEVEL[api]}", "D8", dex_builds.dex_bytes(archive), "", "", result)
    return problems


def check_readers(asked: Run, program: Program, api: int) -> list[str]:
    outputs = [asked.output(program, form) for form in asked.forms() if form.api == api]
    outputs = [output for output in outputs if output.exists()]
    size, scratch = sum(map(dex_builds.dex_bytes, outputs)), asked.root / program.name / f"merged-{api}"
    archives = [(api, output) for output in outputs]
    return dex_readers.baksmali_and_d8_problems(asked.r8_jar, archives, size, scratch) if outputs else []


def prepare(asked: Run, program: Program) -> list[str]:
    """Fills the caches that several forms share."""
    (asked.root / program.name / "one-thread").mkdir(parents=True)
    if asked.wants("verifier") or asked.wants("from-d8"):
        dex_readers.kinds_of_peer(list(asked.peer_outputs(program).values()))
    if program.has_job:
        workloads.original_result(program.name)
    return []


def in_parallel(tasks: dict[str, Callable[[], list[str]]]) -> list[str]:
    def attempt(label: str) -> list[str]:
        try:
            found = tasks[label]()
        except Failure as failure:
            found = [str(failure)]
        return [f"{label}: {problem}" for problem in found]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return [problem for found in pool.map(attempt, tasks) for problem in found]


def check(r8_jar: Path, words: list[str], flags: list[str], root: Path) -> list[str]:
    """Checks what `words` selects, and returns the problems."""
    asked = Run(r8_jar, words, flags, root)
    tools.cortado()
    tools.call_installer("install_android_tools")
    programs = [Program.named(name) for name in NAMES if asked.wants(name)]
    levels = [api for api in peer.MODE_AT_LEVEL if asked.wants(str(api))]
    problems = in_parallel({program.name: partial(prepare, asked, program) for program in programs})
    tools.print_header("Program", "Form", "Command", "DEX bytes", "of peer", "ART's verifier", "Result on HotSpot")
    builds: dict[str, Callable[[], list[str]]] = {}
    readers: dict[str, Callable[[], list[str]]] = {}
    for program in programs:
        if any(asked.wants(name) for name in CHECKS if name != "from-d8"):
            builds |= {f"{program.name}, {form}": partial(check_form, asked, program, form) for form in asked.forms()}
        for api in levels:
            if asked.wants("from-d8"):
                builds[f"{program.name}, from D8 at {api}"] = partial(check_from_d8, asked, program, api)
            if asked.wants("readers"):
                readers[f"{program.name} at {api}"] = partial(check_readers, asked, program, api)
    # The largest programs come last, and should not be left to run alone.
    return problems + in_parallel(builds) + in_parallel(dict(reversed(readers.items())))
