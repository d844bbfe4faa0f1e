"""Installs cortado as users do, and runs every command where the checkout cannot be seen."""
import os
import re
from pathlib import Path

from . import tools
from .tools import REPOSITORY, Failure, Word, jdk, run

WAYS = ["archive", "debian", "cargo"]
# With trusted rules, the record may be renamed.
GREETING = "[x=3, y=4] is 5.0 from the origin."
KEEP = "-keep class Hello { public static void main(java.lang.String[]); }"
# Each is a shell command, and what its output must have. Later ones read what earlier ones wrote.
STEPS = [
    ("cortado opt hello.jar -o opt.jar && java -jar opt.jar", GREETING),
    ("cortado shrink hello.jar -o small.jar --mapping small.map && java -jar small.jar", GREETING),
    ("cortado shrink hello.jar -o small.jar --report report.html && cat report.html", "squaredDistance"),
    ("cortado why hello.jar Point.squaredDistance", "by the entry point"),
    ("echo '  at Hello.main(SourceFile)' | cortado retrace small.map", "Hello.java"),
    ("cortado dex hello.jar -o a.dex && cortado opt a.dex -o a.jar && java -cp a.jar Hello", GREETING),
    ("cortado d8 --output b.zip hello.jar && cortado opt b.zip -o b.jar && java -cp b.jar Hello", GREETING),
    ("cortado r8 --classfile --pg-conf keep.pro --output c.jar hello.jar && java -jar c.jar", GREETING),
    ("cortado proguard @keep.pro -injars hello.jar -outjars d.jar && java -jar d.jar", GREETING),
    ("cortado desugar -i hello.jar -o e.jar --bootclasspath_entry $JAVA_HOME && jar tf e.jar", "Hello.class"),
    ("cortado dexbuilder --input_jar e.jar --output_zip e.zip && jar tf e.zip", "Hello.class.dex"),
    ("cortado dexmerger --input e.zip --output f.zip && jar tf f.zip", "classes.dex"),
    ("cortado native hello.jar -o hello && ./hello", GREETING),
    ("cortado native hello.jar -o hello --target aarch64 && qemu-aarch64 hello", GREETING),
    ("cortado native hello.jar -o hello --target armv7 && qemu-arm hello", GREETING),
    ("cortado ir hello.jar --method squaredDistance", "mul"),
    ("cortado ir hello.jar --method squaredDistance --html ir.html && cat ir.html", "squaredDistance"),
    ("cortado bisect hello.jar -o g.jar -- sh -c '! javap -c -cp g.jar Hello.Point | grep istore'", "squaredDistance"),
    ("cortado completions bash", "--trust-rules"),
    ("cortado manual own/man1 && man -M own cortado-native", "--target"),
]
PACKAGE_STEPS = [
    ("man -M $PREFIX/share/man cortado", "cortado-shrink"),
    ("source $PREFIX/share/bash-completion/completions/cortado && complete -p cortado", "_cortado"),
    (
        "java -jar $PREFIX/share/cortado/maven/cortado/r8/*/r8-*.jar --classfile --pg-conf keep.pro --output h.jar "
        "hello.jar && java -jar h.jar",
        GREETING,
    ),
]


def install(way: str, folder: Path) -> Path:
    """Returns the prefix."""
    prefix, packages = folder / way, folder / "packages"
    prefix.mkdir()
    if way == "cargo":
        places: list[Word] = ["--root", prefix, "--target-dir", folder / "target"]
        run("cargo", "install", "--locked", "--git", REPOSITORY.as_uri(), *places, "cortado", cwd=folder)
        return prefix
    if not packages.exists():
        run(REPOSITORY / "scripts/package", packages)
    if way == "archive":
        run("tar", "-xf", *packages.glob("*.tar.gz"), "--strip-components=1", "-C", prefix)
        return prefix
    run("dpkg-deb", "--extract", *packages.glob("*.deb"), prefix)
    return prefix / "usr"


def run_apart(script: str, prefix: Path, home: Path) -> str:
    """With a bare environment, and empty folders over the checkout and over Cargo's copies of it."""
    cargo = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")
    hidden = [folder for folder in (REPOSITORY, cargo) if folder.is_dir()]
    variables = {"PREFIX": prefix, "HOME": home, "JAVA_HOME": jdk(), "PATH": f"{prefix}/bin:{jdk()}/bin:/usr/bin:/bin"}
    bare: list[Word] = ["env", "-i", *(f"{name}={value}" for name, value in variables.items())]
    hide = 'for folder; do mount -t tmpfs none "$folder"; done'
    return run("unshare", "-rm", *bare, "bash", "-ec", f"{hide}\n{script}", "bash", *hidden, cwd=home).stdout


def check_commands(way: str, prefix: Path, home: Path) -> list[str]:
    run(jdk() / "bin/javac", "-g", "-d", home / "classes", REPOSITORY / "examples/hello/Hello.java")
    run(jdk() / "bin/jar", "-cfe", home / "hello.jar", "Hello", "-C", home / "classes", ".")
    (home / "keep.pro").write_text(KEEP)
    steps = STEPS + (PACKAGE_STEPS if way != "cargo" else [])
    commands = re.findall(r"^  ([a-z]\w+)  ", run_apart("cortado -h", prefix, home), re.MULTILINE)
    tried = {"help", *(name for script, _ in steps for name in re.findall(r"cortado (\w+)", script))}
    problems = [f"no step runs `cortado {name}`" for name in commands if name not in tried]
    for script, wanted in steps:
        try:
            if wanted not in run_apart(script, prefix, home):
                problems.append(f"`{script}` does not print {wanted!r}")
        except Failure as failure:
            problems.append(str(failure))
    print(f"{way}: {len(commands)} commands, {len(steps)} steps, {len(problems)} problems", flush=True)
    return problems


def check(ways: list[str], folder: Path) -> list[str]:
    tools.install_packages(["man-db"])
    tools.call_installer("install_cross_toolchains")
    problems = []
    for way in ways or WAYS:
        (home := folder / f"{way}-home").mkdir()
        problems += [f"{way}: {problem}" for problem in check_commands(way, install(way, folder), home)]
    return problems
