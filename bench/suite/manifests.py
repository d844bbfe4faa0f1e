"""Keeps a manifest's Class-Path from putting original jars back on the class path.

The JVM searches a jar's Class-Path before the jars that follow it. Debian's manifests name their siblings by
absolute paths, so the original siblings would run in place of the optimized ones, and nothing would show it.
"""
import re
import zipfile
from pathlib import Path

MANIFEST = "META-INF/MANIFEST.MF"
CLASS_PATH = re.compile(rb"^Class-Path: (.*\n(?: .*\n)*)", re.MULTILINE | re.IGNORECASE)


def class_path(jar: Path) -> list[Path]:
    with zipfile.ZipFile(jar) as archive:
        found = CLASS_PATH.search(archive.read(MANIFEST)) if MANIFEST in archive.namelist() else None
    words = re.sub(rb"\r?\n ", b"", found[1]).decode().split() if found else []
    return [jar.resolve().parent / word.removeprefix("file:") for word in words]


def libraries(jars: list[Path]) -> list[Path]:
    """Returns what the jars' manifests add to the jars themselves."""
    named = dict.fromkeys(path.resolve() for jar in jars for path in class_path(jar) if path.exists())
    return [path for path in named if not any(path.samefile(jar) for jar in jars)]


def without_class_path(jar: Path, folder: Path) -> Path:
    """Returns the jar itself if it has no Class-Path, or else a copy in `folder` that has none."""
    if not class_path(jar):
        return jar
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(jar) as source, zipfile.ZipFile(folder / jar.name, "w") as copy:
        for entry in source.infolist():
            data = source.read(entry)
            copy.writestr(entry, CLASS_PATH.sub(b"", data) if entry.filename == MANIFEST else data, zipfile.ZIP_STORED)
    return folder / jar.name
