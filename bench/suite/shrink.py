"""Checks `cortado shrink` on the workloads. `bench/README.md` describes the forms."""
import filecmp
import re
import zipfile
from collections import Counter
from pathlib import Path

from . import manifests, tools, verdicts, workloads
from .tools import MANY_THREADS, Failure, Word, jdk, run
from .verdicts import Verdicts

FORMS = ["plain", "mapping", "bounded", "trusted"]
RULE_FILES = {"bounded": "bounds.pro", "trusted": "keep.pro"}
NEAR_THE_PEERS = {"sat4j", "javac", "ecj"}
NEAR = 1.5


def has_form(name: str, form: str) -> bool:
    return form not in RULE_FILES or (workloads.ROOT / name / RULE_FILES[form]).exists()


def command(name: str, form: str, output: Path) -> list[Word]:
    words: list[Word] = [tools.cortado(), "shrink", *workloads.installed_jars(name), "-o", output, "--lib", jdk()]
    words += ["--trust-rules"] if form == "trusted" else ["--main", workloads.TABLE[name]["main"]]
    if form in RULE_FILES:
        words += ["--rules", workloads.ROOT / name / RULE_FILES[form]]
    if form in ("mapping", "bounded"):
        words += ["--mapping", output.with_suffix(".map")]
    return words


def run_time_path(name: str, output: Path) -> list[Path]:
    """The manifest's `Class-Path` may lead to the original classes, which would stand in for lost ones."""
    detached = manifests.without_class_path(output, output.parent / "detached")
    return [detached, *manifests.libraries(workloads.jars(name))]


def class_bytes(*jars: Path) -> int:
    total = 0
    for jar in jars:
        with zipfile.ZipFile(jar) as archive:
            total += sum(entry.file_size for entry in archive.infolist() if entry.filename.endswith(".class"))
    return total


def optimized_bytes(name: str, folder: Path) -> int:
    run(tools.cortado(), "opt", *workloads.installed_jars(name), "-o", folder / "opt.jar", "--lib", jdk())
    return class_bytes(folder / "opt.jar")


def unresolved(jars: list[Path], libraries: list[Path]) -> list[str]:
    tools.install_packages(["libasm-java"])
    path = tools.class_path([tools.java_tool("Resolve", [tools.ASM]), tools.ASM])
    java: list[Word] = [jdk() / "bin/java", "-XX:TieredStopAtLevel=1", "-cp", path]
    return run(*java, "Resolve", *jars, "--", *libraries).stdout.splitlines()


def original_names(mapping: Path) -> dict[str, str]:
    found = re.findall(r"^([^\s#]\S*) -> (\S+):$", mapping.read_text(), re.MULTILINE) if mapping.exists() else []
    return {new: old for old, new in found}


def newly_unresolved(name: str, path: list[Path], is_renamed: bool) -> list[str]:
    """Code moves between classes, so only the targets are compared. Of a renamed member, only the kind of error is."""
    jars = workloads.jars(name)

    def record(out: Path) -> None:
        (out / "errors").write_text("\n".join(unresolved(jars, manifests.libraries(jars))))

    def key(error: str) -> str:
        is_comparable = not is_renamed or error.startswith("NoClassDefFoundError")
        return error.split(", from " if is_comparable else ":")[0]

    sources = [*jars, tools.java_tool("Resolve", [tools.ASM])]
    known = set(map(key, (tools.cached(f"resolve-{name}", sources, record) / "errors").read_text().splitlines()))
    return verdicts.abridged([error for error in unresolved(path[:1], path[1:]) if key(error) not in known])


def newly_rejected(before: Verdicts, after: Verdicts, names: dict[str, str] | None) -> list[str]:
    """Without `names`, a class cannot be traced to its input, so the errors of each kind are counted."""
    inputs = {label.split("/")[1]: verdict for label, verdict in reversed(before.items())}
    known = Counter(verdict.split(":")[0] for verdict in inputs.values())

    def is_worse(name: str, verdict: str) -> bool:
        if names is None:
            known[verdict.split(":")[0]] -= 1
            return verdict != "ok" and known[verdict.split(":")[0]] < 0
        return verdicts.rank(verdict) < verdicts.rank(inputs.get(names.get(name, name), "ok"))

    worse = [f"{label}: {verdict}" for label, verdict in after.items() if is_worse(label.split("/")[1], verdict)]
    return verdicts.abridged(worse) if verdicts.passed(after) else ["no class verifies"]


def too_large(name: str, form: str, size: int, optimized: int) -> list[str]:
    peer = workloads.TABLE[name].get("peer_bytes")
    limits = {"the output of opt": optimized} if peer else {}
    if form == "trusted" and peer:
        limits["the best peer's output"] = peer
    if name in NEAR_THE_PEERS and form == ("bounded" if has_form(name, "bounded") else "mapping"):
        limits[f"{NEAR} times the best peer's output"] = int(peer * NEAR)
    broken = {what: limit for what, limit in limits.items() if size >= limit}
    return [f"{size:,} class bytes are not fewer than {what}, {limit:,}" for what, limit in broken.items()]


def check_form(name: str, form: str, flags: list[str], folder: Path, optimized: int) -> list[str]:
    output, serial = folder / f"{form}.jar", folder / "one-thread" / f"{form}.jar"
    done = run(*command(name, form, output), "--threads", str(MANY_THREADS), *flags)
    output.with_suffix(".log").write_text(done.stdout + done.stderr)
    run(*command(name, form, serial), "--threads", "1", *flags)
    pairs = [(output.with_suffix(suffix), serial.with_suffix(suffix)) for suffix in (".jar", ".map")]
    differing = [many.name for many, one in pairs if many.exists() and not filecmp.cmp(many, one, shallow=False)]
    problems = [f"one thread and {MANY_THREADS} write different bytes to {file}" for file in differing]

    path = run_time_path(name, output)
    difference = workloads.problems(name, path)
    before = verdicts.on_originals(name, workloads.jars(name))
    after = verdicts.link(folder, jdk(), [], "jars", path[0], "--", *path[1:])
    names = None if form == "trusted" else original_names(output.with_suffix(".map"))
    problems += difference + newly_rejected(before, after, names) + newly_unresolved(name, path, form != "plain")

    size, peer = class_bytes(output), workloads.TABLE[name].get("peer_bytes")
    ratios = f"{size / optimized:.3f}", f"{size / peer:.3f}" if peer else ""
    verified = f"{verdicts.passed(after):,} of {len(after):,}"
    original = class_bytes(*workloads.jars(name))
    tools.print_row(name, form, original, size, *ratios, verified, "DIFFERENT" if difference else "same")
    return problems + (too_large(name, form, size, optimized) if set(flags) <= {"--check"} else [])


def check(words: list[str], flags: list[str], root: Path) -> list[str]:
    """Checks the workloads and forms that `words` names, or all of a kind if it names none. Returns the problems."""
    tools.cortado()
    tools.print_header("Workload", "Form", "Class bytes", "after", "of opt", "of peer", "Classes verify", "Result")
    problems = []
    for name in [word for word in words if word not in FORMS] or workloads.TABLE:
        (root / name / "one-thread").mkdir(parents=True)
        optimized = optimized_bytes(name, root / name)
        for form in [word for word in words if word in FORMS] or FORMS:
            try:
                found = check_form(name, form, flags, root / name, optimized) if has_form(name, form) else []
            except Failure as failure:
                found = [str(failure)]
            problems += [f"{name}, {form}: {problem}" for problem in found]
    return problems
