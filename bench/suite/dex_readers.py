"""Other people's readers of our DEX: ART's verifier, dexdump, baksmali and D8."""
import re
import subprocess
import sys
from pathlib import Path

from . import peer, tools, verdicts
from .tools import Failure, Word, jdk, run

VERIFIER = tools.REPOSITORY / "tests/art/verify"
SMALI = [tools.DEBIAN_JARS / f"{name}.jar" for name in ("baksmali", "dexlib2", "smali-util", "guava")]
PRIMITIVES = {"boolean", "byte", "char", "short", "int", "long", "float", "double", "void"}
# From this many bytes of DEX on, the optimizing JIT pays for itself.
LONG_RUN = 50 << 20


def verify(archive: Path) -> str:
    done = subprocess.run([sys.executable, VERIFIER, archive], capture_output=True, text=True, errors="replace")
    if done.returncode not in (0, 1):
        raise Failure(done.stderr)
    return done.stdout


def soft_failures(report: str) -> dict[str, str]:
    """Returns an example of each kind. A kind is the first three words of the message that are no names."""
    kinds = {}
    for line in report.splitlines():
        if line.startswith(" "):
            words = re.sub(r"^.*?\): ", "", line).split()
            plain = [word for word in words if re.fullmatch(r"[A-Za-z'-]+", word) and word not in PRIMITIVES]
            kinds[" ".join(plain[:3])] = line.strip()
    return kinds


def kinds_of_peer(archives: list[Path]) -> set[str]:
    def record(folder: Path) -> None:
        (folder / "report").write_text("".join(map(verify, archives)))

    sources = [*archives, *sorted(VERIFIER.parent.glob("*.*")), VERIFIER]
    return set(soft_failures((tools.cached("d8-verdicts", sources, record) / "report").read_text()))


def art_problems(archive: Path, allowed: set[str]) -> tuple[list[str], str]:
    """Returns the problems, and the verifier's counts."""
    report = verify(archive)
    archive.with_suffix(".art").write_text(report)
    rejected = re.findall(r"^rejected .*(?:\n  .{0,300})?", report, re.MULTILINE)
    new = [f"D8's output has no such soft failure: {line}" for kind, line in soft_failures(report).items() if kind not in allowed]
    return verdicts.abridged(rejected or new), report.splitlines()[-1]


def dexdump_problems(archive: Path) -> list[str]:
    log = run("dexdump", "-d", "-a", "-o", "/dev/null", archive).stderr
    return [f"dexdump: {log[:500]}"] if log else []


def baksmali_and_d8_problems(r8_jar: Path, archives: list[tuple[int, Path]], size: int, scratch: Path) -> list[str]:
    """Each archive comes with its level, and `size` is that of all their DEX files."""
    scratch.mkdir(exist_ok=True)
    path = tools.class_path([tools.java_tool("ReadDex", SMALI), *SMALI, r8_jar])
    options = ["-XX:+UseSerialGC"] if size > LONG_RUN else tools.BRIEF_JVM
    words: list[Word] = [word for api, archive in archives for word in (str(api), str(archive))]
    done = run(jdk() / "bin/java", peer.HEAP, *options, "-cp", path, "ReadDex", scratch, *words)
    return verdicts.abridged((done.stdout + done.stderr).splitlines())
