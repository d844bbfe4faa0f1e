"""D8 and R8 on their way to DEX: the inputs that an old version can read, and D8's output, which is cached."""
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from . import tools
from .tools import Word, jdk, run

HEAP = "-Xmx8g"
# Old D8 crashes on the nameless parameters that new javac writes, and old R8 refuses sealed classes.
HIDDEN = {b"\0\x10MethodParameters": b"\0\x10HiddenParameters", b"\0\x13PermittedSubclasses": b"\0\x13ConcealedSubclasses"}
# On the way to DEX, both fail on the records of a library.
HIDDEN_IN_LIBRARY = HIDDEN | {b"\x01\0\x06Record": b"\x01\0\x06Hidden"}
# Between them, these two have both levels and both modes.
MODE_AT_LEVEL = {21: "debug", 26: "release"}


def is_compiled(name: str) -> bool:
    return name.endswith(".class") and not name.startswith("META-INF/") and name != "module-info.class"


def entries(archives: Iterable[Path], prefix: str = "") -> Iterator[tuple[str, bytes]]:
    """Yields the first file of each name that starts with the prefix, without it."""
    seen = set()
    for path in archives:
        with zipfile.ZipFile(path) as archive:
            for entry in archive.infolist():
                if entry.filename.startswith(prefix) and not entry.is_dir() and entry.filename not in seen:
                    seen.add(entry.filename)
                    yield entry.filename.removeprefix(prefix), archive.read(entry)


def hiding(hidden: dict[bytes, bytes], name: str, archives: list[Path], prefix: str = "") -> Path:
    """Returns one jar of all the archives' files, in whose classes some attributes have other names."""

    def write(folder: Path) -> None:
        with zipfile.ZipFile(folder / "readable.jar", "w", zipfile.ZIP_DEFLATED) as copy:
            for entry, content in entries(archives, prefix):
                for old, new in hidden.items() if is_compiled(entry) else ():
                    content = content.replace(old, new)
                copy.writestr(entry, content)

    return tools.cached(f"readable-{name}", archives, write) / "readable.jar"


def program(jars: list[Path]) -> Path:
    return hiding(HIDDEN, jars[0].stem, jars)


def library() -> Path:
    return hiding(HIDDEN_IN_LIBRARY, "jdk", sorted((jdk() / "jmods").glob("*.jmod")), "classes/")


def d8_output(r8_jar: Path, jars: list[Path], libraries: list[Path], api: int) -> Path:
    """Returns an archive of the DEX files that D8 makes of the jars. It does not exist if the level cannot express them,
    for an old D8 then gives up."""

    def compile_into(folder: Path) -> None:
        java: list[Word] = [jdk() / "bin/java", HEAP, *tools.BRIEF_JVM, "-cp", r8_jar, "com.android.tools.r8.D8"]
        flags: list[Word] = [f"--{MODE_AT_LEVEL[api]}", "--min-api", str(api), "--output", folder / "dex.zip"]
        try:
            run(*java, *flags, *tools.repeated("--lib", [library(), *libraries]), program(jars))
        except tools.Failure as failure:
            if "only supported starting with" not in str(failure):
                raise
            (folder / "dex.zip").unlink(missing_ok=True)

    return tools.cached(f"d8-{jars[0].stem}-{api}", [r8_jar, *jars, *libraries], compile_into) / "dex.zip"
