"""The jobs of the speed sweep, their command lines, and what the peer takes for each."""
import json
from dataclasses import dataclass
from pathlib import Path

from . import costs, peer, tools, workloads
from .costs import Cost
from .tools import Word, jdk

LIBRARIES = {
    "commons-csv": "libcommons-csv-java",
    "jsoup": "libjsoup-java",
    "commons-math3": "libcommons-math3-java",
    "fastutil": "libfastutil-java",
}
# How many times less wall time and memory each kind of job must take than the peer.
BARS = {"opt": (50, 10), "dex": (50, 10), "shrink": (40, 8), "shrink-dex": (40, 8)}
KINDS = [*BARS, "native"]
LEVEL = ["--min-api", "26"]


@dataclass
class Job:
    kind: str
    name: str

    @property
    def is_shrunk(self) -> bool:
        return self.kind.startswith("shrink")

    @property
    def is_drop_in(self) -> bool:
        return self.kind not in ("opt", "native")

    @property
    def main(self) -> str:
        return workloads.TABLE.get(self.name, {}).get("main", "")

    @property
    def jar(self) -> Path:
        """One jar that both sides can read."""
        if self.name in LIBRARIES:
            return peer.program([tools.DEBIAN_JARS / f"{self.name}.jar"])
        return peer.program(workloads.installed_jars(self.name))

    @property
    def rules(self) -> Path:
        return workloads.ROOT / self.name / "keep.pro"

    def output(self, scratch: Path) -> Path:
        return scratch / f"{self.name}-{self.kind}.jar"

    def own_words(self, scratch: Path) -> list[Word]:
        words: dict[str, list[Word]] = {
            "opt": ["opt"],
            "dex": ["dex", *LEVEL],
            "shrink": ["shrink", "--trust-rules", "--rules", self.rules],
            "shrink-dex": ["shrink", "--trust-rules", "--rules", self.rules, "--dex", *LEVEL],
            "native": ["native", "--main", self.main],
        }
        return [*words[self.kind], self.jar, "--lib", jdk(), "-o", self.output(scratch)]

    @property
    def tool(self) -> str:
        return "R8" if self.is_shrunk else "D8"

    def tool_words(self, scratch: Path, library: Path | None = None) -> list[Word]:
        """The arguments of D8 or R8. For `opt`, D8 does comparable work on each method."""
        words: list[Word] = ["--release", *(["--classfile"] if self.kind == "shrink" else LEVEL)]
        words += ["--pg-conf", self.rules] if self.is_shrunk else []
        return [*words, "--lib", library or jdk(), "--output", self.output(scratch), self.jar]

    def example_words(self, scratch: Path) -> list[Word]:
        """The arguments of the library's example."""
        last: list[Word] = [self.rules] if self.is_shrunk else [self.main] if self.kind == "native" else []
        return [self.kind, self.jar, self.output(scratch), *last]

    def proguard_words(self, scratch: Path) -> list[Word]:
        """With the JDK's modules as Compose Desktop names them."""
        modules = (f"{jmod}(!**.jar;!module-info.class)" for jmod in sorted((jdk() / "jmods").iterdir()))
        files: list[Word] = ["-injars", self.jar, "-outjars", self.output(scratch)]
        return [*files, *tools.repeated("-libraryjars", modules), f"@{self.rules}"]


def jobs(names: list[str], kinds: list[str]) -> list[Job]:
    def applies(job: Job) -> bool:
        if job.name in LIBRARIES:
            return job.kind in ("opt", "dex")
        return job.kind != "native" or not workloads.TABLE[job.name].get("needs_jvm")

    return [job for name in names for kind in kinds if applies(job := Job(kind, name))]


def peer_cost(job: Job, r8_jar: Path, is_cached: bool, scratch: Path) -> Cost:
    measured = Job("dex", job.name) if job.kind == "opt" else job
    record = tools.CACHE / "derived" / f"sweep-{measured.name}-{measured.kind}.json"
    # `opt` comes first, and `dex` shares its run of the peer.
    if not record.exists() or not (is_cached or job.kind == "dex"):
        java: list[Word] = [jdk() / "bin/java", peer.HEAP, "-cp", r8_jar, f"com.android.tools.r8.{job.tool}"]
        library = None if job.kind == "shrink" else peer.library()
        record.write_text(json.dumps(costs.measure([*java, *measured.tool_words(scratch, library)], scratch)))
    return Cost(*json.loads(record.read_text()))
