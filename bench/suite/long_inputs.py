"""The long jobs: each one's classes, and the arguments of its three inputs."""
import random
import tomllib
import zipfile
from pathlib import Path
from typing import Any

from . import tools, workloads
from .tools import Word, jdk, run

ROOT = tools.BENCH / "long"
TABLE = tomllib.loads((ROOT / "inputs.toml").read_text())


def class_path(name: str) -> list[Path]:
    if name in workloads.TABLE:
        return workloads.installed_jars(name)
    source, javac = ROOT / f"{name}.java", jdk() / "bin/javac"
    return [tools.cached(f"long-{name}", [source, javac], lambda out: run(javac, "-d", out, source))]


def main_class(name: str) -> str:
    return workloads.TABLE[name]["main"] if name in workloads.TABLE else name


def formula(variables: int, seed: int) -> str:
    """Returns random 3-SAT with 4.3 clauses a variable, where it is hardest. Only `random()` is stable across Pythons."""
    draw = random.Random(seed).random
    count = variables * 43 // 10
    clauses = ([(1 + int(draw() * variables)) * (1 if draw() < 0.5 else -1) for _ in range(3)] for _ in range(count))
    return f"p cnf {variables} {count}\n" + "".join(f"{a} {b} {c} 0\n" for a, b, c in clauses)


def sources_of(module: str) -> Path:
    archive = jdk() / "lib/src.zip"
    if not archive.exists():
        tools.install_packages(["openjdk-17-source"])

    def extract(folder: Path) -> None:
        with zipfile.ZipFile(archive) as source:
            names = (name for name in source.namelist() if name.startswith(f"{module}/"))
            source.extractall(folder, [name for name in names if not name.endswith("module-info.java")])

    return tools.cached(f"sources-{module}", [archive], extract) / module


def arguments(name: str, which: str, folder: Path) -> list[Word]:
    """Writes what the job reads into `folder`. The job writes into `out` in its working folder, if anywhere."""
    values: list[Any] = TABLE[name][which]
    if name == "ecj":
        flags: list[Word] = ["-17", "-proc:none", "-nowarn", "--system", jdk(), "--limit-modules", "java.base"]
        return [*flags, "-encoding", "UTF-8", "-d", "out", *map(sources_of, values)]
    size, seed = values
    if name == "h2":
        script = folder / f"{which}.sql"
        script.write_text(f"set @SIZE = {size}; set @SEED = {seed};\n{(ROOT / 'shop.sql').read_text()}")
        return ["-url", "jdbc:h2:mem:shop", "-script", script, "-showResults"]
    if name == "sat4j":
        instance = folder / f"{which}.cnf"
        instance.write_text(formula(size, seed))
        return [instance]
    return [*(["-opt", "-1", ROOT / "town.js"] if name == "rhino" else []), str(size), str(seed)]
