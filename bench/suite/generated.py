"""One batch of generated programs through every back end, compared with its input on HotSpot."""
import itertools
import re
import subprocess
import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from . import tools
from .tools import Word, cortado, jdk, run

TESTS = tools.REPOSITORY / "tests"
# Past about this many, `native` runs out of its budget for inlining, and optimizes each program less.
BATCH_SIZES = {"Routines": 200, "Bytecode": 200, "World": 50}
# For one run of a batch, which takes a few seconds under qemu.
CPU_SECONDS = 30
FRAME, LIBRARY_FRAME = "\tat ", "\tat java.base/"
# The JVM's message for a null pointer names variables and members. `retraced` makes bytecode print its frames.
JVM_FLAGS = [*tools.BRIEF_JVM, "-XX:-ShowCodeDetailsInExceptionMessages", "-Dretraced"]
# Classes that ART cannot link whoever compiles them, because one method overrides two: see docs/android-devices.md.
UNLINKED_BY_ART = {"w512p2.C13"}


class Form(NamedTuple):
    """The arguments of one build. Its executable collects at every Nth safepoint, unless `stress` is 0."""

    words: str
    stress: int = 0


def native_forms(target: str, stressed: str, other: str) -> list[Form]:
    words = f"native --main Batch --target {target}"
    return [Form(words), Form(f"{words} --pgo profile"), Form(f"{words} {stressed}", 200), Form(f"{words} {other}")]


SHRINK = "shrink --main Batch"
TRUSTED = f"{SHRINK} --trust-rules --rules access.pro"
# Batches take the forms of each back end in turn.
BACK_ENDS = {
    "opt": [Form("opt --reemit"), Form("opt --reemit --goal speed"), Form("opt")],
    "shrink": [Form(SHRINK), Form(TRUSTED), Form(f"{SHRINK} --mapping shrink.map")],
    "dex": [Form("dex --min-api 21"), Form("dex --min-api 26"), Form("dex --min-api 35"), Form("dex --debug")],
    "shrink-dex": [Form(f"{TRUSTED} --dex --min-api 21"), Form(f"{SHRINK} --dex --min-api 26")],
    "x86_64": native_forms("x86_64", "--few-registers", "--cpu baseline"),
    "aarch64": native_forms("aarch64", "--few-registers", "--random-schedule 1"),
    "armv7": native_forms("armv7", "--few-registers", "--random-schedule 2 --hardware-division"),
}


class Fault(NamedTuple):
    """`seed` is None for a fault of the whole batch."""

    back_end: str
    seed: int | None
    text: str


class Writer:
    """The JVM that generates and compiles the programs."""

    def __init__(self) -> None:
        sources = [tools.BENCH / "java/Batches.java", *TESTS.glob("generator/*.java"), *TESTS.glob("bytecode/*.java")]
        sources += TESTS.glob("bytecode/runtime/*.java")
        javac: list[Word] = [jdk() / "bin/javac", *(f"-J{flag}" for flag in tools.BRIEF_JVM), "-cp", tools.ASM]
        classes = tools.cached("Batches", sorted(sources), lambda out: run(*javac, "-d", out, *sources))
        path = tools.class_path([classes, tools.ASM])
        command: list[Word] = [jdk() / "bin/java", *tools.BRIEF_JVM, "-Xmn256m", "-cp", path, "Batches", TESTS]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.lock = threading.Lock()

    def write(self, batch: "Batch") -> None:
        assert self.process.stdin and self.process.stdout
        batch.folder.mkdir(parents=True)
        with self.lock:
            words = batch.folder, batch.generator, batch.seeds.start, batch.seeds.stop
            print(*words, sep="\t", file=self.process.stdin, flush=True)
            if self.process.stdout.readline() != "true\n":
                raise tools.Failure(f"the generator failed on {batch.name()}, in {batch.folder}")


@dataclass
class Batch:
    generator: str
    seeds: range
    folder: Path
    faults: list[Fault] = field(default_factory=list)

    def name(self) -> str:
        return f"{self.generator}{self.seeds.start}..{self.seeds.stop}"

    def form(self, back_end: str) -> Form:
        """It depends on the seeds alone, so a program is built in the same way without its neighbours."""
        return BACK_ENDS[back_end][self.seeds.start // BATCH_SIZES[self.generator] % len(BACK_ENDS[back_end])]

    def check(self, back_ends: list[str]) -> None:
        (self.folder / "access.pro").write_text("-allowaccessmodification\n")
        expected = self.printed("input", on_hotspot("input.jar"))
        if self.faults:
            return
        apps = []
        for back_end in back_ends:
            try:
                command = self.build(back_end)
            except tools.Failure as failure:
                self.faults.append(Fault(back_end, None, str(failure)))
                continue
            apps += [f"{back_end}.zip"] if "dex" in back_end else []
            # Shrinking and desugaring change the program's frames, and executables have their own library.
            ignored = LIBRARY_FRAME if back_end == "opt" or back_end in tools.EMULATORS else FRAME
            for seed, lines in self.printed(back_end, command).items():
                if difference := first_difference(expected[seed], lines, ignored):
                    self.faults.append(Fault(back_end, seed, difference))
        if apps:
            self.verify(apps)

    def compile(self, *words: Word) -> None:
        run(cortado(), *words, "--check", cwd=self.folder)

    def build(self, back_end: str) -> list[Word]:
        """Returns the command that runs the result."""
        form = self.form(back_end)
        words = [*form.words.split(), "input.jar", "-o"]
        if back_end in tools.EMULATORS:
            if "--pgo" in words and not (self.folder / "profile").exists():
                self.compile("native", "--main", "Batch", "--pgo-instrument", "input.jar", "-o", "counting")
                self.printed("counting", ["env", "CORTADO_PROFILE=profile", "./counting", "-Dretraced="])
            self.compile(*words, back_end)
            stress = ["env", f"CORTADO_GC_STRESS={form.stress}"] if form.stress else []
            return [*stress, *tools.emulator(back_end), f"./{back_end}", "-Dretraced="]
        if "dex" in back_end:
            self.compile(*words, f"{back_end}.zip")
            words = ["opt", f"{back_end}.zip", "-o"]
        self.compile(*words, f"{back_end}.jar")
        return on_hotspot(f"{back_end}.jar")

    def verify(self, apps: list[str]) -> None:
        """ART's verifier must have nothing against them."""
        done = subprocess.run([TESTS / "art/verify", *apps], cwd=self.folder, capture_output=True, text=True)
        complaints = re.findall(r"^((?:soft|rejected) (\S+)\n(?: .*\n)+)", done.stdout, re.MULTILINE)
        text = "".join(complaint for complaint, name in complaints if name not in UNLINKED_BY_ART)
        if text or done.returncode and not complaints:
            self.faults.append(Fault("ART's verifier", None, (text or done.stdout + done.stderr)[:2000]))

    def printed(self, back_end: str, command: list[Word]) -> dict[int, list[str]]:
        """Returns the lines of each program that ends. One that does not is a fault, and the run goes on after it."""
        lines: dict[int, list[str]] = {}
        first = self.seeds.start
        while first < self.seeds.stop:
            limited: list[Word] = ["prlimit", f"--cpu={CPU_SECONDS}", "--core=0", *command, str(first)]
            done = subprocess.run(limited, cwd=self.folder, capture_output=True, text=True, errors="replace")
            with open(self.folder / f"{back_end}.out", "a") as kept:
                kept.write(done.stdout)
            parts = re.split(r"^== (\d+|end)\n", done.stdout, flags=re.MULTILINE)
            lines |= {int(seed): text.splitlines() for seed, text in zip(parts[1:-2:2], parts[2::2])}
            ending = f"ended with status {done.returncode}\n{done.stderr[:1000]}"
            if len(parts) == 1 or parts[-2] == "end":
                self.faults += [Fault(back_end, None, ending)] if done.returncode or len(parts) == 1 else []
                break
            self.faults.append(Fault(back_end, int(parts[-2]), ending))
            first = int(parts[-2]) + 1
        return lines


def on_hotspot(jar: str) -> list[Word]:
    return [jdk() / "bin/java", *JVM_FLAGS, "-cp", jar, "Batch"]


def first_difference(expected: list[str], found: list[str], ignored: str) -> str:
    kept = [[line for line in lines if not line.startswith(ignored)] for lines in (expected, found)]
    pairs = itertools.zip_longest(*kept, fillvalue="(ended)")
    return next((f"HotSpot: {want}\ncortado: {got}" for want, got in pairs if want != got), "")
