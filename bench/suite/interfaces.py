"""Runs a job as build tools do: through the launcher jar, a warm Gradle daemon or a warm worker."""
import contextlib
import json
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from . import tools
from .tools import Failure, Word, jdk, run

INTEGRATIONS = tools.REPOSITORY / "integrations"
MAIN_CLASSES = {
    "D8": "com.android.tools.r8.D8",
    "R8": "com.android.tools.r8.R8",
    "Retrace": "com.android.tools.r8.retrace.Retrace",
    "ProGuard": "proguard.ProGuard",
}


def repository() -> Path:
    """The Maven repository around the binary."""
    sources = [tools.cortado(), *sorted(path for path in INTEGRATIONS.rglob("*") if path.is_file())]
    return tools.cached("maven", sources, lambda folder: run(INTEGRATIONS / "build", tools.cortado(), folder))


def launcher(tool: str) -> list[Word]:
    """What goes before the tool's arguments. The binary is unpacked by now."""
    [jar] = repository().glob("cortado/r8/*/*.jar")
    run(jdk() / "bin/java", "-jar", jar, "--version")
    return [jdk() / "bin/java", "-cp", jar, MAIN_CLASSES[tool]]


@contextlib.contextmanager
def worker() -> Iterator[Callable[[list[Word]], float]]:
    """Yields a function that takes a command with its arguments, and returns the seconds until the response."""
    command: list[Word] = [tools.cortado(), "--persistent_worker", "--worker_protocol=json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def request(words: list[Word]) -> float:
            assert process.stdin and process.stdout
            start = time.perf_counter()
            print(json.dumps({"arguments": [str(word) for word in words]}), file=process.stdin, flush=True)
            response = json.loads(process.stdout.readline())
            if response["exitCode"] != 0:
                raise Failure(response["output"])
            return time.perf_counter() - start

        request(["--version"])
        yield request


class GradleTimes(NamedTuple):
    """The task's time includes Gradle's look at its inputs. The build's includes starting the client."""

    task_seconds: float
    build_seconds: float


class GradleJob(NamedTuple):
    """`task` is `shrink` or `native`. Rules are trusted, and a level makes the output DEX."""

    task: str
    jar: Path
    rules: Path | None = None
    min_api: int | None = None
    main: str | None = None


@contextlib.contextmanager
def gradle(scratch: Path) -> Iterator[Callable[[GradleJob], GradleTimes]]:
    """Yields a function that runs a job. A job's first run fills the configuration cache, so it is not typical."""
    home = run("bash", "-c", 'source "$0"; gradle_home', tools.REPOSITORY / "scripts/packages.sh").stdout.strip()
    client: list[Word] = [Path(home) / "bin/gradle", "--gradle-user-home", scratch / "gradle-home"]
    project = scratch / "gradle-project"
    project.mkdir(exist_ok=True)
    [version] = (repository() / "cortado/gradle-plugin").iterdir()
    for source in (tools.BENCH / "gradle").iterdir():
        (project / source.name).write_bytes(source.read_bytes())
    client += ["--project-dir", project, f"-Prepository={repository().as_uri()}", f"-PpluginVersion={version.name}"]

    def build(job: GradleJob) -> GradleTimes:
        properties = [f"-Pjob.{name}={value}" for name, value in job._asdict().items() if value]
        start = time.perf_counter()
        printed = run(*client, "--offline", "--configuration-cache", *properties, job.task, "--rerun").stdout
        seconds = time.perf_counter() - start
        [milliseconds] = re.findall(rf"^:{job.task} took (\d+) ms$", printed, re.MULTILINE)
        return GradleTimes(int(milliseconds) / 1000, seconds)

    try:
        yield build
    finally:
        run(*client, "--stop")
