"""Verdicts, by the verifier on classes or by JUnit on tests: `ok` or an error for each name."""
from pathlib import Path

from . import tools

Verdicts = dict[str, str]

FILE = "verdicts"
SHOWN = 12


def read(folder: Path) -> Verdicts:
    lines = (folder / FILE).read_text().splitlines()
    return {name: verdict for name, _, verdict in (line.rpartition("\t") for line in lines)}


def link(folder: Path, home: Path, options: list[str], *what: tools.Word) -> Verdicts:
    """Runs `Link` on the JVM of `home`, leaving its verdicts in `folder`."""
    always = ["-Xverify:all", "-XX:TieredStopAtLevel=1", "--add-opens", "java.base/java.lang=ALL-UNNAMED"]
    tools.run(home / "bin/java", *always, *options, "-cp", tools.java_tool("Link"), "Link", folder / FILE, *what)
    return read(folder)


def on_originals(name: str, jars: list[Path]) -> Verdicts:
    sources = [*jars, tools.java_tool("Link"), tools.jdk() / "bin/java"]
    return read(tools.cached(f"link-{name}", sources, lambda out: link(out, tools.jdk(), [], "jars", *jars, "--")))


def passed(verdicts: Verdicts) -> int:
    return sum(verdict == "ok" for verdict in verdicts.values())


def rank(verdict: str) -> int:
    """A class that could not be judged, for want of a library, is still better than one that is rejected."""
    if verdict.startswith(("java.lang.VerifyError", "java.lang.ClassFormatError", "missing")):
        return 0
    return 2 if verdict == "ok" else 1


def regressions(before: Verdicts, after: Verdicts) -> list[str]:
    """Describes the classes whose verdict became worse."""
    if not passed(before):
        return ["nothing passes on the input, so the comparison proves nothing"]
    now = {name: after.get(name, "missing") for name in before}
    return abridged([f"{name}: {now[name]}" for name in before if rank(now[name]) < rank(before[name])])


def abridged(problems: list[str]) -> list[str]:
    return problems if len(problems) <= SHOWN else [*problems[:SHOWN], f"and {len(problems) - SHOWN} more"]
