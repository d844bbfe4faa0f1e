"""Checks that R8's retrace, which the tests do not depend on, reads our mappings as ours does."""
import difflib
from pathlib import Path

from suite.tools import REPOSITORY, Word, cortado, jdk, run

MAIN = "traces.Main"
FORMS = {"mapping": [], "trusted": ["--trust-rules"]}


def check(r8_jar: Path, flags: list[str], folder: Path) -> list[str]:
    """Returns the problems."""
    classes, java = folder / "classes", jdk() / "bin/java"
    run(jdk() / "bin/javac", "-d", classes, REPOSITORY / "tests/command/traces/Main.java")

    def trace(path: Path) -> str:
        return run(java, "-XX:-ShowCodeDetailsInExceptionMessages", "-cp", path, MAIN).stdout

    retracers: dict[str, list[Word]] = {
        "cortado": [cortado(), "retrace"],
        "R8": [java, "-cp", r8_jar, "com.android.tools.r8.retrace.Retrace"],
    }
    expected, problems = trace(classes).splitlines(), []
    for form, form_flags in FORMS.items():
        jar, mapping, printed = (folder / f"{form}.{extension}" for extension in ("jar", "map", "txt"))
        run(cortado(), "shrink", classes, "-o", jar, "--main", MAIN, "--mapping", mapping, *form_flags, *flags)
        printed.write_text(trace(jar))
        for name, command in retracers.items():
            run(*command, "--verify-mapping-file-hash", mapping)
            actual = run(*command, mapping, printed).stdout.splitlines()
            if actual != expected:
                difference = difflib.unified_diff(expected, actual, "original", "retraced", lineterm="")
                problems.append("\n".join([f"{form}: the retrace of {name} differs", *difference]))
    return problems
