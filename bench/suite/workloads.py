"""Real programs from Debian and conda-forge, each with a small deterministic job."""
import difflib
import hashlib
import os
import shlex
import subprocess
import tempfile
import tomllib
import zipfile
from collections.abc import Iterable
from pathlib import Path

from . import tools
from .tools import CACHE, Failure, Word, jdk

ROOT = Path(os.environ.get("WORKLOADS") or tools.BENCH / "workloads").resolve()
TABLE = tomllib.loads((ROOT / "workloads.toml").read_text())


def expand(text: str, out: str = "") -> str:
    return text.format(cache=CACHE, jdk=jdk(), out=out)


def jars(name: str) -> list[Path]:
    words = TABLE[name]["jars"].split()
    return [Path(expand(word)) if "/" in word else tools.DEBIAN_JARS / f"{word}.jar" for word in words]


def installed_jars(name: str) -> list[Path]:
    if not all(jar.exists() for jar in jars(name)):
        raise Failure(f"run `bench/workload install {name}` first")
    return jars(name)


def install(names: list[str]) -> None:
    CACHE.mkdir(parents=True, exist_ok=True)
    entries = [TABLE[name] for name in names]
    tools.install_packages((p for e in entries for p in e.get("debian", "").split()), with_toolchain=True)
    for package in (e["conda"] for e in entries if "conda" in e):
        prefix = CACHE / package.split("=")[0]
        if not prefix.exists():
            tools.run("micromamba", "create", "-qy", "--no-deps", "-p", prefix, "-c", "conda-forge", package)
    for module in (e["jmod"] for e in entries if "jmod" in e):
        with (
            zipfile.ZipFile(jdk() / "jmods" / f"{module}.jmod") as source,
            zipfile.ZipFile(CACHE / f"{module}.jar", "w", zipfile.ZIP_DEFLATED) as jar,
        ):
            for entry in source.namelist():
                if entry.startswith("classes/") and entry != "classes/module-info.class":
                    jar.writestr(entry.removeprefix("classes/"), source.read(entry))


def jvm_options(name: str) -> list[str]:
    return [expand(word) for word in shlex.split(TABLE[name].get("jvm", ""))]


def on_jvm(name: str, path: list[Path], options: Iterable[str] = ()) -> list[Word]:
    absolute = tools.class_path(jar.absolute() for jar in path)
    return [jdk() / "bin/java", *options, *jvm_options(name), "-cp", absolute, TABLE[name]["main"]]


def as_executable(name: str, command: list[str]) -> list[Word]:
    properties = (option for option in jvm_options(name) if option.startswith("-D"))
    return [*(os.path.abspath(word) if os.path.isfile(word) else word for word in command), *properties]


def result(name: str, command: list[Word]) -> str:
    """Runs the job, and returns its output, a hash of each file it wrote and its status."""
    entry, folder = TABLE[name], ROOT / name
    with tempfile.TemporaryDirectory() as out:
        command = [*command, *(expand(word, out) for word in shlex.split(entry["args"]))]
        stdin = (folder / entry["stdin"]).read_bytes() if "stdin" in entry else b""
        done = subprocess.run(
            command, cwd=folder, input=stdin, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=600
        )
        text = done.stdout.decode(errors="replace").replace(out, "OUT").replace(f"{folder}/", "")
        lines = [line for line in text.splitlines() if line.startswith(tuple(entry.get("only", [""])))]
        files = sorted(path for path in Path(out).rglob("*") if path.is_file())
        lines += [f"{hashlib.sha256(path.read_bytes()).hexdigest()[:16]} {path.relative_to(out)}" for path in files]
    return "\n".join([*lines, f"exit {done.returncode}\n"])


def original_result(name: str) -> str:
    original = installed_jars(name)
    sources = [*original, *sorted((ROOT / name).iterdir()), ROOT / "workloads.toml", jdk() / "bin/java"]

    def record(folder: Path) -> None:
        (folder / "result").write_text(result(name, on_jvm(name, original)))

    return (tools.cached(f"result-{name}", sources, record) / "result").read_text()


def difference(name: str, command: list[Word]) -> str:
    """Returns the start of a diff against the original jars' result, which is empty if there is no difference."""
    want, got = (text.splitlines(keepends=True) for text in (original_result(name), result(name, command)))
    return "".join(list(difflib.unified_diff(want, got, "original", "compiled"))[:40])


def problems(name: str, path: list[Path], options: Iterable[str] = (), arguments: Iterable[str] = ()) -> list[str]:
    """Runs the job on these jars, and says what is wrong."""
    if not original_result(name).endswith(f"exit {TABLE[name].get('status', 0)}\n"):
        return ["the job fails on the original jars"]
    found = difference(name, [*on_jvm(name, path, options), *arguments])
    return [f"the result differs\n{found}"] if found else []
