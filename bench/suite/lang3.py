"""Builds and runs the test suite of commons-lang3 from its source tree, without Maven."""
import shutil
from pathlib import Path

from . import tools, verdicts
from .tools import DEBIAN_JARS, jdk

PACKAGES = ["libcommons-lang3-java", "junit4", "junit5", "libeasymock-java", "libhamcrest-java", "libjsr305-java"]
JAR = DEBIAN_JARS / "commons-lang3.jar"
LIBRARIES = [
    DEBIAN_JARS / f"{name}.jar"
    for name in """junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-commons
    junit-platform-engine junit-platform-launcher apiguardian-api opentest4j univocity-parsers
    easymock objenesis byte-buddy byte-buddy-agent asm hamcrest jsr305 junit4""".split()
]
OPENED = ["java.lang", "java.lang.reflect", "java.util", "java.time", "java.time.chrono"]

# Debian lacks junit-pioneer. With these inert annotations in its place, the tests that use it run in
# the default locale and zone, on both jars alike.
PIONEER = {
    "DefaultLocale": 'String value() default ""; String language() default ""; String country() default "";',
    "DefaultTimeZone": "String value();",
}


def compile_tests(source: Path) -> Path:
    tests = sorted((source / "src/test/java").rglob("*.java"))
    if not tests:
        raise tools.Failure(f"{source} is not the source tree of commons-lang3")

    def build(folder: Path) -> None:
        stubs = [folder / f"{name}.java" for name in PIONEER]
        for stub, members in zip(stubs, PIONEER.values()):
            stub.write_text(f"package org.junitpioneer.jupiter; public @interface {stub.stem} {{ {members} }}")
        without_benchmarks = [test for test in tests if b"org.openjdk.jmh" not in test.read_bytes()]
        options = ["-nowarn", "-g", "-proc:none", "-encoding", "ISO-8859-1", "-source", "8", "-target", "8"]
        path = tools.class_path([JAR, *LIBRARIES])
        tools.run(jdk() / "bin/javac", *options, "-cp", path, "-d", folder, *stubs, *without_benchmarks)
        shutil.copytree(source / "src/test/resources", folder, dirs_exist_ok=True)

    return tools.cached("lang3-tests", [JAR, *tests], build)


def run_tests(folder: Path, source: Path, jar: Path, pattern: str) -> verdicts.Verdicts:
    tests = compile_tests(source)
    path = tools.class_path([jar, tests, tools.java_tool("RunTests", LIBRARIES), *LIBRARIES])
    options = ["-Xmx2g", "-Duser.language=en", "-Duser.country=US", "-Duser.timezone=UTC"]
    options += [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED]
    command: list[tools.Word] = [jdk() / "bin/java", *options, "-cp", path, "RunTests"]
    tools.run(*command, folder / verdicts.FILE, tests, pattern, cwd=source)
    return verdicts.read(folder)
