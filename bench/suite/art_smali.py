"""ART's run-tests that have smali sources: which of them need only the Java platform. Nothing here starts cortado."""
import json
import re
import subprocess
import sys
from pathlib import Path

from . import art, tools
from .art import ELIGIBLE, run_jobs, text
from .tools import Failure, jdk

SMALI_JARS = [tools.DEBIAN_JARS / f"{name}.jar" for name in ["smali", "dexlib2", "smali-util", "antlr3-runtime", "guava"]]
VERIFIER = tools.REPOSITORY / "tests/art/verify"
# What the sources must not mention, outside comments. The classes of `dalvik.annotation` are only metadata.
NEEDS = {
    "needs JNI": re.compile(r"loadLibrary"),
    "needs an Android class": re.compile(r"\b(dalvik[./]system|libcore[./]|android[./])|L(dalvik/system|libcore|android)/"),
    "needs a verification failure": re.compile(r"VerifyError"),
}
COMMENT = re.compile(r"^\s*(#|//|/?\*).*$", re.MULTILINE)


def smali_folders(test: Path) -> list[Path]:
    return [test / name for name in ["smali", "smali-multidex"] if (test / name).is_dir()]


def java_sets(test: Path) -> list[list[Path]]:
    """`src-art` comes first here: where both exist, `src` is a stand-in that does not call the smali classes."""
    return art.source_sets(test, "src-art" if (test / "src-art").exists() else "src")


def inputs(folder: Path, test: str) -> list[Path]:
    return [path for path in [folder / f"{test}.dex", folder / test] if path.exists()]


def screen(test: Path) -> str:
    """Returns why a test is not even assembled, or nothing."""
    files = [*(file for files in java_sets(test) for file in files), *test.glob("smali*/**/*.smali")]
    code = COMMENT.sub("", "".join(map(text, files)))
    if reason := art.excluded(test, code):
        return reason
    if any(test.glob("*-ex")):
        return "needs an Android class"
    if any(test.glob("jasmin*")):
        return "also needs Jasmin"
    return next((reason for reason, pattern in NEEDS.items() if pattern.search(code)), "")


def rejected_apps(apps: list[Path]) -> set[str]:
    """Those in which ART's verifier rejects a class."""
    done = subprocess.run([VERIFIER, *apps], capture_output=True, text=True, errors="replace")
    reports = re.findall(r"^== (.*)\n((?:(?!== ).*\n)*)", done.stdout, re.MULTILINE)
    if len(reports) != len(apps):
        raise Failure(f"{VERIFIER} failed: {done.stderr[-2000:]}")
    return {app for app, report in reports if not report.endswith(" 0 rejected\n")}


def survey(tests: list[Path], folder: Path) -> None:
    verdicts = {test.name: screen(test) for test in tests}
    candidates = {test: folder / f"{test.name}.dex" for test in tests if not verdicts[test.name]}
    print(f"assembling {len(candidates)} tests and verifying them with ART, once", file=sys.stderr)
    failed = run_jobs("AssembleAll", SMALI_JARS, [[dex, *smali_folders(test)] for test, dex in candidates.items()], folder)
    failed += run_jobs("CompileAll", [], [[folder / test.name, *files] for test in candidates for files in java_sets(test)], folder)
    rejected = rejected_apps([dex for dex in candidates.values() if str(dex) not in failed])
    for test, dex in candidates.items():
        if str(dex) in failed or str(folder / test.name) in failed:
            verdicts[test.name] = "does not compile with smali and javac"
        else:
            verdicts[test.name] = "needs a verification failure" if str(dex) in rejected else ELIGIBLE
    (folder / "verdicts.json").write_text(json.dumps(verdicts, indent=0))


def eligibility(root: Path) -> tuple[Path, dict[str, str]]:
    """Returns a folder with the DEX file and the classes of each eligible test, and every test's verdict."""
    tests = [test for test in art.all_tests(root) if smali_folders(test)]
    sources = [Path(__file__), Path(art.__file__), jdk() / "bin/java", *(test / "expected.txt" for test in tests)]
    folder = tools.cached("art-smali", sources, lambda folder: survey(tests, folder))
    return folder, json.loads((folder / "verdicts.json").read_text())
