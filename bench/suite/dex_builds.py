"""The programs that are compiled to DEX, the forms in which they are, and the commands for that."""
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from . import manifests, peer, tools, workloads
from .tools import Failure, Word, jdk, run

LIBRARIES = {"guava": "libguava-java", "commons-lang3": "libcommons-lang3-java"}
NAMES = [*LIBRARIES, *workloads.TABLE]
PUBLIC_INTERFACE = "-keep public class * { public protected *; }\n-keepattributes *\n-dontwarn **\n"
INEXPRESSIBLE = "needs --min-api"


class Form(NamedTuple):
    kind: str
    api: int
    mode: str

    def __str__(self) -> str:
        return "-".join(map(str, self))


FORMS = [Form(kind, api, mode) for kind in ("dexed", "shrunk") for api in (21, 26) for mode in ("debug", "release")]


@dataclass
class Program:
    """A workload, or a library, which has no job."""

    name: str
    jars: list[Path]
    libraries: list[Path]

    @staticmethod
    def named(name: str) -> "Program":
        if name in LIBRARIES:
            tools.install_packages([LIBRARIES[name]])
        jars = [tools.DEBIAN_JARS / f"{name}.jar"] if name in LIBRARIES else workloads.installed_jars(name)
        return Program(name, jars, manifests.libraries(jars))

    @property
    def has_job(self) -> bool:
        return self.name in workloads.TABLE

    @property
    def keep_rules(self) -> Path | None:
        rules = workloads.ROOT / self.name / "keep.pro"
        return rules if rules.exists() else None

    def library_flags(self) -> list[Word]:
        """Classes on `--classpath` are taken to be desugared too, and these run as they are."""
        return tools.repeated("--lib", [jdk(), *self.libraries])

    def joined(self) -> Path:
        """One jar, since `d8` and `r8` refuse a class that is in two."""
        return peer.hiding({}, f"joined-{self.name}", self.jars) if self.jars[1:] else self.jars[0]

    def resources(self) -> list[Path]:
        """The jars without their classes, for the output of `d8`."""

        def write(folder: Path) -> None:
            for jar in self.jars:
                with zipfile.ZipFile(folder / jar.name, "w") as copy:
                    for name, content in peer.entries([manifests.without_class_path(jar, folder / "detached")]):
                        if not name.endswith(".class"):
                            copy.writestr(zipfile.ZipInfo(name), content)

        folder = tools.cached(f"resources-{self.name}", self.jars, write)
        return [folder / jar.name for jar in self.jars]

    def rules(self, scratch: Path) -> Path:
        """A program that has no keep.pro gets rules that are enough for the verifier, but not for its job."""
        if self.keep_rules:
            return self.keep_rules
        entry = f"-keep class {workloads.TABLE[self.name]['main']} {{ *; }}\n-dontwarn **\n" if self.has_job else ""
        scratch.write_text(entry or PUBLIC_INTERFACE)
        return scratch


def own_command(program: Program, form: Form, output: Path) -> list[Word]:
    words: list[Word] = ["dex"] if form.kind == "dexed" else ["shrink", "--dex"]
    words += [*program.jars, "-o", output, *["--debug"] * (form.mode == "debug")]
    if form.kind == "dexed":
        return words
    if program.has_job and not program.keep_rules:
        return [*words, "--main", workloads.TABLE[program.name]["main"]]
    return [*words, "--trust-rules", "--rules", program.rules(output.with_suffix(".pro"))]


def compatible_command(program: Program, form: Form, output: Path) -> list[Word]:
    words: list[Word] = ["d8"] if form.kind == "dexed" else ["r8", "--pg-conf", program.rules(output.with_suffix(".pro"))]
    return [*words, program.joined(), "--output", output, f"--{form.mode}"]


class Built(NamedTuple):
    command: Word
    # Otherwise, a throw stands for each instruction that the level cannot express.
    is_whole: bool


def build(program: Program, form: Form, output: Path, threads: int, flags: list[str]) -> Built:
    """Uses `d8` or `r8` where `dex` or `shrink` refuses an instruction. Only `r8` shrinks for debugging."""

    def attempt(words: list[Word], *rest: str) -> Built:
        done = run(tools.cortado(), *words, *program.library_flags(), "--min-api", str(form.api), *rest)
        output.with_suffix(".log").write_text(done.stdout + done.stderr)
        return Built(words[0], INEXPRESSIBLE not in done.stdout + done.stderr)

    if (form.kind, form.mode) != ("shrunk", "debug"):
        try:
            return attempt(own_command(program, form, output), "--threads", str(threads), *flags)
        except Failure as failure:
            if INEXPRESSIBLE not in str(failure):
                raise
    return attempt(compatible_command(program, form, output), "--thread-count", str(threads))


def dex_bytes(archive: Path) -> int:
    with zipfile.ZipFile(archive) as opened:
        return sum(entry.file_size for entry in opened.infolist() if entry.filename.endswith(".dex"))
