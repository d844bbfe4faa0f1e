"""Reads the tags of OpenJDK's tests, as far as programs with a plain `main` need them."""
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .art import text

COMMENT = re.compile(r"/\*(.*?)\*/", re.DOTALL)
TAG = re.compile(r"(?:^|\s)@([a-zA-Z]+)(?=\s|$)")
ACTION_TAGS = ("run", "compile", "build", "clean")
# Options of the `java` command whose value is the next word.
OPTIONS_WITH_VALUE = {"--add-opens", "--add-exports", "--add-modules", "--add-reads", "--limit-modules"}
OTHER_CLASSES = re.compile(r"-Xbootclasspath|--patch-module|--(upgrade-)?module|-(p|m|cp|classpath|jar)$|.*class\.loader=")
HARMLESS_RUN_OPTIONS = re.compile(r"othervm|timeout=\d+")


class Unsuitable(Exception):
    """Why a test is not a plain program."""


class Run(NamedTuple):
    options: list[str]
    main: str
    arguments: list[str]


class Test(NamedTuple):
    """One `@test` comment. Its name is the file's path, with `#N` for each such comment but the first."""

    name: str
    file: Path
    root: Path
    tags: list[tuple[str, str]]

    def values(self, tag: str) -> list[str]:
        return [value for name, value in self.tags if name == tag]

    def words(self, tag: str) -> list[str]:
        return " ".join(self.values(tag)).split()

    def actions(self) -> list[tuple[str, list[str]]]:
        """Each action with its words. `@compile`, `@build` and `@clean` are short for `@run compile` and so on."""
        lines = [value if name == "run" else f"{name} {value}" for name, value in self.tags if name in ACTION_TAGS]
        split = [[word.strip('"') for word in re.findall(r'"[^"]*"|\S+', line)] for line in lines]
        return [(words[0], words[1:]) for words in split if words] or [("main", [self.file.stem])]

    def source_path(self) -> list[Path]:
        """The test's folder and its libraries. A rooted one may also start at the top of the source tree."""
        folders = [self.file.parent]
        for library in self.words("library"):
            bases = [self.root, self.root.parents[1]] if library.startswith("/") else [self.file.parent]
            folders += [folder.resolve() for base in bases if (folder := base / library.lstrip("/")).is_dir()][:1]
        return folders

    def packages(self) -> list[str]:
        """The JDK's internal packages that it uses, as `module/package`."""
        return sorted({word.split(":")[0] for word in self.words("modules") if "/" in word})


def tests_below(root: Path, folder: str) -> Iterator[Test]:
    for file in sorted((root / folder).rglob("*.java")):
        comments = [re.sub(r"^\s*\*+", " ", comment, flags=re.M) for comment in COMMENT.findall(text(file))]
        parts = [TAG.split(re.sub(r"@(compile|run)/", r"@run \1/", comment))[1:] for comment in comments]
        for number, part in enumerate(part for part in parts if part[:1] == ["test"]):
            tags = [(name, " ".join(value.split())) for name, value in zip(part[::2], part[1::2])]
            yield Test(f"{file.relative_to(root)}" + (f"#{number}" if number else ""), file, root, tags)


def runs(test: Test) -> list[Run]:
    found = []
    for action, words in test.actions():
        kind, *options = action.split("/")
        if kind == "main" and all(map(HARMLESS_RUN_OPTIONS.fullmatch, options)):
            found.append(parse_run(words))
        elif kind not in ("compile", "build", "clean") or "fail" in options:
            raise Unsuitable("is not a plain `@run main`")
        elif found and kind != "clean":
            raise Unsuitable("compiles other classes between its runs")
    if not found:
        raise Unsuitable("only compiles")
    return found


def parse_run(words: list[str]) -> Run:
    options = []
    while words and words[0].startswith("-"):
        if words[0].startswith(("-javaagent", "-agent")):
            raise Unsuitable("needs an agent")
        if OTHER_CLASSES.match(words[0]):
            raise Unsuitable("needs a module path, another class path or a loader of its own")
        count = 2 if words[0] in OPTIONS_WITH_VALUE else 1
        options.append("=".join(words[:count]))
        words = words[count:]
    if not words:
        raise Unsuitable("is not a plain `@run main`")
    return Run(options, words[0], words[1:])


def javac_words(test: Test) -> list[str | Path]:
    """The options and files that compile everything that the test runs or builds."""
    folders = test.source_path()
    words: list[str | Path] = [f"--source-path={':'.join(map(str, folders))}"]
    words += [f"--add-exports={package}=ALL-UNNAMED" for package in test.packages()]
    files = [test.file]
    classes = [run.main for run in runs(test)]
    for action, arguments in test.actions():
        if action.startswith("compile"):
            files += [(test.file.parent / word).resolve() for word in arguments if word.endswith(".java")]
            words += [word for word in arguments if re.fullmatch(r"-parameters|-g(:.*)?|-XD.*", word)]
            words += ["--enable-preview", "--source=17"] if "--enable-preview" in arguments else []
        elif action == "build":
            classes += arguments
    for name in classes:
        files += [file for folder in folders for file in folder.glob(name.replace(".", "/") + ".java")]
    return [*words, *dict.fromkeys(files)]
