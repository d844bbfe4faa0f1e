"""Checks `cortado native` on real applications, a server under load, and threads in a small heap."""
import concurrent.futures
import re
import socket
import subprocess
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from . import tools, workloads
from .tools import Failure, Word, jdk, run

APPLICATIONS = ["h2", "ecj", "javac", "rhino", "xalan"]
ON_ARM = ["h2", "ecj"]
ARM_TARGETS = ["aarch64", "armv7"]

CONNECTIONS = 32
# The server's memory is read after each batch, and the first batches warm it up.
BATCHES, WARM_BATCHES, REQUESTS_PER_BATCH = 25, 5, 4000
ALLOWED_GROWTH = 0.05
CHURN_SECONDS, CHURN_HEAP = 60, "-Xmx64m"


@dataclass
class Builder:
    """Builds each executable once, with no rules."""

    folder: Path
    flags: list[str]
    built: set[Path] = field(default_factory=set)

    def build(self, name: str, target: str | None = None) -> Path:
        executable = self.folder / f"{name}-{target or 'host'}"
        if executable not in self.built:
            is_workload = name in workloads.TABLE
            inputs = workloads.installed_jars(name) if is_workload else [tools.java_tool(name)]
            main = workloads.TABLE[name]["main"] if is_workload else name
            flags = [*(["--target", target] if target else []), *self.flags]
            run(tools.cortado(), "native", *inputs, "--main", main, "-o", executable, "--lib", jdk(), *flags)
            self.built.add(executable)
        return executable


def check_job(builder: Builder, name: str, target: str | None) -> str:
    command = [str(word) for word in (*tools.emulator(target), builder.build(name, target))]
    if not workloads.original_result(name).endswith("exit 0\n"):
        raise Failure("the job fails on HotSpot")
    if difference := workloads.difference(name, workloads.as_executable(name, command)):
        raise Failure(f"the result differs\n{difference}")
    return "the same result"


def check_library(builder: Builder) -> str:
    """Both compilers get the sources of `java.util` and of its subpackages."""
    sources = builder.folder / "sources"
    if not (jdk() / "lib/src.zip").exists():
        raise Failure("the JDK's sources are missing: `apt-get install openjdk-17-source`")
    with zipfile.ZipFile(jdk() / "lib/src.zip") as archive:
        archive.extractall(sources, [name for name in archive.namelist() if name.startswith("java.base/java/util/")])
    arguments: list[Word] = ["--patch-module", f"java.base={sources / 'java.base'}", "-g", "-proc:none", "-nowarn"]
    arguments += sorted(sources.rglob("*.java"))

    def classes(name: str, *command: Word) -> dict[Path, bytes]:
        out = builder.folder / name
        run(*command, "-d", out, *arguments)
        return {path.relative_to(out): path.read_bytes() for path in out.rglob("*.class")}

    want = classes("by-hotspot", jdk() / "bin/javac", *(f"-J{option}" for option in tools.BRIEF_JVM))
    got = classes("by-executable", *workloads.as_executable("javac", [str(builder.build("javac"))]))
    differing = sorted(str(name) for name in want.keys() | got.keys() if want.get(name) != got.get(name))
    if differing or not want:
        raise Failure(f"{len(differing)} of {len(want)} classes differ: {', '.join(differing[:5])}")
    return f"{len(want):,} classes, the same bytes"


def ask(connection: socket.socket, numbers: range) -> None:
    with connection.makefile("rb") as answers:
        for number in numbers:
            connection.sendall(b"GET /%d HTTP/1.1\r\nHost: localhost\r\n\r\n" % number)
            status = answers.readline()
            while answers.readline().strip():
                pass
            if (status, body := answers.readline()) != (b"HTTP/1.1 200 OK\r\n", b"%d\n" % number**2):
                raise Failure(f"request {number} got {status!r} and {body!r}")


def resident_megabytes(pid: int) -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def load(port: int, pid: int) -> list[float]:
    """Returns the server's memory after each batch."""
    connections = [socket.create_connection(("127.0.0.1", port), timeout=60) for _ in range(CONNECTIONS)]
    sizes = []
    with concurrent.futures.ThreadPoolExecutor(CONNECTIONS) as clients:
        for start in range(0, BATCHES * REQUESTS_PER_BATCH, REQUESTS_PER_BATCH):
            shares = [range(start + index, start + REQUESTS_PER_BATCH, CONNECTIONS) for index in range(CONNECTIONS)]
            list(clients.map(ask, connections, shares))
            sizes.append(resident_megabytes(pid))
    for connection in connections:
        connection.close()
    return sizes


def check_server(builder: Builder) -> str:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([builder.build("WebServer")], text=True, **pipes) as server:
        try:
            port = server.stdout.readline()
            if not port.strip().isdigit():
                raise Failure(f"the server did not start: {port}")
            sizes = load(int(port), server.pid)
            output = server.communicate(timeout=60)[0]
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Failure(f"the server stopped answering: {error}") from error
        finally:
            server.kill()
    if output or server.returncode != 0:
        raise Failure(f"the server ended with status {server.returncode}\n{output}")
    warm, peak = sizes[WARM_BATCHES - 1], max(sizes)
    memory = f"{warm:.1f} MB after {WARM_BATCHES * REQUESTS_PER_BATCH:,} requests, and at most {peak:.1f} MB"
    if peak > warm * (1 + ALLOWED_GROWTH):
        raise Failure(f"its memory is not flat: {memory}")
    return f"{BATCHES * REQUESTS_PER_BATCH:,} right answers on {CONNECTIONS} connections; {memory}"


def check_threads(builder: Builder) -> str:
    want = run(jdk() / "bin/java", CHURN_HEAP, "-cp", tools.java_tool("Churn"), "Churn", "0").stdout
    got = run(builder.build("Churn"), CHURN_HEAP, str(CHURN_SECONDS)).stdout
    if got != want:
        raise Failure(f"HotSpot printed\n{want}and the executable\n{got}")
    return f"the right checksums after {CHURN_SECONDS} s with {CHURN_HEAP}"


def job(name: str, target: str | None) -> Callable[[Builder], str]:
    return lambda builder: check_job(builder, name, target)


CHECKS = {
    **{name: job(name, None) for name in APPLICATIONS},
    **{f"{name}-{target}": job(name, target) for name in ON_ARM for target in ARM_TARGETS},
    "java.util": check_library,
    "server": check_server,
    "threads": check_threads,
}


def check(names: list[str], flags: list[str], folder: Path) -> list[str]:
    """Runs the named checks, or all, and returns the problems."""
    builder, problems = Builder(folder, flags), []
    for name in names or CHECKS:
        try:
            print(f"{name}: {CHECKS[name](builder)}", flush=True)
        except Failure as failure:
            problems.append(f"{name}: {failure}")
    return problems
