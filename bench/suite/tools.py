"""Where the JDK, cortado and the cache are, and how they are run."""
import functools
import hashlib
import os
import platform
import shlex
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

Word = str | Path

BENCH = Path(__file__).resolve().parents[1]
REPOSITORY = BENCH.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cortado-workloads"
DEBIAN_JARS = Path("/usr/share/java")
ASM = Path(os.environ.get("ASM_JAR") or DEBIAN_JARS / "asm.jar")
MANY_THREADS = max(4, os.cpu_count() or 1)
# For a JVM whose time is not measured, this takes half the CPU time.
BRIEF_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
EMULATORS = {"x86_64": "qemu-x86_64", "aarch64": "qemu-aarch64", "armv7": "qemu-arm"}


class Failure(Exception):
    """A tool is missing, or did not do its job."""


def exit_with(main: Callable[[], int]) -> None:
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(f"error: {failure}")


@functools.cache
def jdk() -> Path:
    if home := os.environ.get("JAVA_HOME"):
        return Path(home).resolve()
    if javac := shutil.which("javac"):
        return Path(javac).resolve().parents[1]
    raise Failure("no JDK: javac is not on PATH and JAVA_HOME is not set")


@functools.cache
def cortado() -> Path:
    """The binary that CORTADO names, or else a fresh release build."""
    if override := os.environ.get("CORTADO"):
        return Path(shutil.which(override) or override).resolve()
    print("building cortado", file=sys.stderr)
    run("cargo", "build", "--release", "--package", "cortado", cwd=REPOSITORY)
    return REPOSITORY / os.environ.get("CARGO_TARGET_DIR", "target") / "release/cortado"


def emulator(target: str | None) -> list[Word]:
    """What goes before an executable for the target, to run it here."""
    if target is None or platform.machine().startswith(target):
        return []
    if not shutil.which(EMULATORS[target]):
        raise Failure(f"{EMULATORS[target]} is missing: `apt-get install qemu-user`")
    return [EMULATORS[target]]


def run(*command: Word, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
    """Runs a command that must succeed, and captures its output."""
    try:
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise Failure(f"cannot start {command[0]}: {error}") from error
    if done.returncode != 0:
        shown = shlex.join(map(str, command))[:1000]
        raise Failure(f"{shown}\nended with status {done.returncode}\n{(done.stdout + done.stderr)[-4000:]}")
    return done


def class_path(paths: Iterable[Path]) -> str:
    return os.pathsep.join(map(str, paths))


def repeated(flag: str, values: Iterable[Word]) -> list[Word]:
    return [word for value in values for word in (flag, value)]


def install_packages(packages: Iterable[str], with_toolchain: bool = False) -> None:
    call_installer("install_toolchain" if with_toolchain else "install_packages", *packages)


def call_installer(function: str, *packages: str) -> None:
    """Calls a function of `scripts/packages.sh`."""
    script = f'set -e; source "$0"; {function} "$@"'
    if subprocess.run(["bash", "-c", script, REPOSITORY / "scripts/packages.sh", *packages]).returncode != 0:
        raise Failure("cannot install the Debian packages")


def stamp(path: Path) -> object:
    """Changes when the file does. Our own files count by their contents, so that checkouts share the cache."""
    if path.resolve().is_relative_to(BENCH) and path.is_file():
        return hashlib.sha256(path.read_bytes()).hexdigest()
    return (str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns)


def cached(name: str, sources: Iterable[Path], make: Callable[[Path], object]) -> Path:
    """Returns a folder that `make` has filled, now or when the source files were last as they are."""
    stamps = [stamp(path) for path in sources]
    folder = CACHE / "derived" / f"{name}-{hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]}"
    if not folder.exists():
        partial = folder.with_name(f"{folder.name}.{threading.get_native_id()}")
        partial.mkdir(parents=True)
        try:
            make(partial)
            if not folder.exists():
                partial.rename(folder)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
    return folder


def java_tool(name: str, libraries: Iterable[Path] = ()) -> Path:
    """Compiles one program of `bench/java`, which may use `tests/harness`, and returns its class path."""
    source = BENCH / "java" / f"{name}.java"
    javac = jdk() / "bin/javac"
    flags: list[Word] = ["-proc:none", "-cp", class_path(libraries) or ".", "-sourcepath", REPOSITORY / "tests"]
    sources = [source, javac, *sorted((REPOSITORY / "tests/harness").iterdir())]
    return cached(name, sources, lambda out: run(javac, *flags, "-d", out, source))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells) + " |", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|---" * len(titles) + "|")
