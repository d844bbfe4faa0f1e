"""Programs that are large in one way each. All their code is live, and depends on the number of arguments."""
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from .class_writer import ABSTRACT, INTERFACE, OBJECT, PUBLIC, STATIC, Class

# One large method takes too little time to measure, so a program has this many.
COPIES = 50
CLASSES_UNDER_RULES = 2000
IMPLEMENTERS = 8


class Program(NamedTuple):
    classes: list[Class]
    rules: str = ""


def call(owner: str, name: str = "run") -> str:
    return f"invokestatic {owner} {name} (I)I"


def mix(number: int) -> list[str]:
    """Changes the int on the stack in a way that differs for each number."""
    return [f"sipush {number % 16000 * 2 + 3}", "imul", f"sipush {number // 16000 + 1}", "iadd"]


def main_class(entries: Iterable[str]) -> Class:
    """It passes a number through `run` of each entry, and prints it."""
    main = Class("Main")
    main.field(PUBLIC | STATIC, "total")
    count = ["getstatic Main total I", "iload 0", "iadd", "dup", "putstatic Main total I", "ireturn"]
    main.method(PUBLIC | STATIC, "count", "(I)I", count)
    code = ["getstatic java/lang/System out Ljava/io/PrintStream;", "aload_0", "arraylength", *map(call, entries)]
    code += ["getstatic Main total I", "iadd", "invokevirtual java/io/PrintStream println (I)V", "return"]
    main.method(PUBLIC | STATIC, "main", "([Ljava/lang/String;)V", code)
    return main


def copies(fill: Callable[[Class, int], None]) -> Program:
    classes = [Class(f"p/C{copy}") for copy in range(COPIES)]
    for copy, it in enumerate(classes):
        fill(it, copy)
    return Program([main_class(it.name for it in classes), *classes])


def add_state(it: Class, parent: str, field: str) -> None:
    it.field(PUBLIC, field)
    start = ["aload_0", *(["iload 1"] if parent != OBJECT else [])]
    start.append(f"invokespecial {parent} <init> {'()V' if parent == OBJECT else '(I)V'}")
    it.method(PUBLIC, "<init>", "(I)V", [*start, "aload_0", "iload 1", f"putfield {it.name} {field} I", "return"])


def create(name: str) -> list[str]:
    return [f"new {name}", "dup", "iload 0", f"invokespecial {name} <init> (I)V"]


def interface_and_caller() -> list[Class]:
    interface, caller = Class("Step", access=PUBLIC | INTERFACE | ABSTRACT), Class("Caller")
    interface.method(PUBLIC | ABSTRACT, "apply", "(I)I")
    code = ["aload_0", "iload 1", "invokeinterface Step apply (I)I 2", "ireturn"]
    caller.method(PUBLIC | STATIC, "use", "(LStep;I)I", code)
    return [interface, caller]


USE = ["iload 0", "invokestatic Caller use (LStep;I)I"]


def class_name(number: int) -> str:
    return f"p{number // 40}/C{number}"


def below(number: int, size: int) -> range:
    """Its children in a tree."""
    return range(4 * number + 1, min(4 * number + 5, size))


def classes(size: int) -> Program:
    """They implement one interface, and create each other in a tree."""
    made = [Class(class_name(number), interfaces=["Step"]) for number in range(size)]
    for number, it in enumerate(made):
        add_state(it, OBJECT, "state")
        code = ["aload_0", f"getfield {it.name} state I", *mix(number), "iload 1", "ixor", "ireturn"]
        it.method(PUBLIC, "apply", "(I)I", code)
        children = (call(class_name(child)) for child in below(number, size))
        it.method(PUBLIC | STATIC, "run", "(I)I", [*create(it.name), *USE, *children, "ireturn"])
    return Program([main_class([class_name(0)]), *interface_and_caller(), *made])


def methods(size: int) -> Program:
    """Each has a field of its own, and two callers."""

    def fill(it: Class, copy: int) -> None:
        it.method(PUBLIC | STATIC, "run", "(I)I", ["iload 0", call(it.name, "m0"), "ireturn"])
        for number in range(size):
            it.field(STATIC, f"f{number}")
            field, children = f"{it.name} f{number} I", [call(it.name, f"m{child}") for child in below(number, size)]
            code = [f"getstatic {field}", "ifne done", "sipush 1", f"putstatic {field}", "iload 0", *children]
            code += [*mix(number + copy), *children, "ireturn", "done:", "iload 0", "ireturn"]
            it.method(STATIC, f"m{number}", "(I)I", code, locals=1)

    return copies(fill)


def large_methods(body: Callable[[int], Iterable[str]], locals: int = 2) -> Program:
    """Each body works on the argument in local 0, and leaves its result in local 1."""

    def fill(it: Class, copy: int) -> None:
        start = [line for slot in range(1, locals) for line in ["iload 0", *mix(slot + copy)[:2], f"istore {slot}"]]
        it.method(PUBLIC | STATIC, "run", "(I)I", [*start, *body(copy), "iload 1", "ireturn"], locals)

    return copies(fill)


def blocks(size: int) -> Program:
    """Conditions, loops and conditional calls by turns, each of two blocks."""

    def body(copy: int) -> Iterator[str]:
        for number in range(size // 2):
            test = ["iload 1", f"sipush {number + copy + 1}", "iand", f"ifeq after{number}"]
            if number % 3 == 0:
                yield from [*test, "iload 1", *mix(number), "istore 1"]
            elif number % 3 == 1:
                yield from [f"top{number}:", *test, "iload 1", "sipush 1", "iushr", "istore 1", f"goto top{number}"]
            else:
                yield from [*test, "iload 1", "iload 0", "ixor", call("Main", "count"), "istore 1"]
            yield f"after{number}:"

    return large_methods(body)


def handlers(size: int) -> Program:
    """One after another, each around a division."""

    def body(copy: int) -> Iterator[str]:
        for number in range(size):
            yield f"catch try{number} handler{number} handler{number}"
            yield from [f"try{number}:", "iload 0", "iload 1", "idiv", "istore 1", f"goto try{number + 1}"]
            yield from [f"handler{number}:", "pop", f"sipush {number + copy}", call("Main", "count"), "istore 1"]
        yield f"try{size}:"

    return large_methods(body)


def cases(size: int) -> Program:
    """Dense in half of the methods, and sparse in the others."""

    def body(copy: int) -> Iterator[str]:
        labels = [f"case{number}" for number in range(size)]
        yield from ["iload 0", f"{'lookupswitch' if copy % 2 else 'tableswitch'} end {' '.join(labels)}"]
        for number, label in enumerate(labels):
            yield from [f"{label}:", "iload 1", *mix(number)[:2], "istore 1", "goto end"]
        yield "end:"

    return large_methods(body)


def values(size: int) -> Program:
    """All change in one loop, and live across a call in it."""

    def body(copy: int) -> Iterator[str]:
        yield from ["top:", "iload 0", call("Main", "count"), "istore 1"]
        for slot in range(2, size + 2):
            yield from [f"iload {slot}", f"iload {slot - 1}", "iadd", f"istore {slot}"]
        yield from ["iload 0", f"sipush {copy % 7 + 1}", "iushr", "dup", "istore 0", "ifne top", "iload 1"]
        yield from (line for slot in range(2, size + 2) for line in [f"iload {slot}", "ixor"])
        yield "istore 1"

    return large_methods(body, size + 2)


def depth(size: int) -> Program:
    """Each class is created, overrides a method that calls `super`, and uses a field and a method of the root."""
    made = []
    for copy in range(COPIES):
        names = [f"p{copy}/C{level}" for level in range(size)]
        for level, (parent, name) in enumerate(zip([OBJECT, *names], names)):
            it = Class(name, parent, [] if level else ["Step"])
            add_state(it, parent, f"f{level}")
            if not level:
                it.method(PUBLIC, "root", "(I)I", ["iload 1", *mix(copy), call("Main", "count"), "ireturn"])
            code = ["aload_0", "iload 1", f"invokespecial {parent} apply (I)I"] if level else ["iload 1"]
            code += ["aload_0", "aload_0", f"getfield {name} f0 I", f"invokevirtual {name} root (I)I", "iadd"]
            it.method(PUBLIC, "apply", "(I)I", [*code, "aload_0", f"getfield {name} f{level} I", "ixor", "ireturn"])
            children = (call(names[child]) for child in below(level, size))
            it.method(PUBLIC | STATIC, "run", "(I)I", [*create(name), *USE, *children, "ireturn"])
            made.append(it)
    return Program([main_class(f"p{copy}/C0" for copy in range(COPIES)), *interface_and_caller(), *made])


def interfaces(size: int) -> Program:
    """Two on each level, which both extend the two above, so the paths to the top double with each."""
    made = []
    for copy in range(COPIES):
        above = ["Step"]
        for level in range(size):
            pair = [Class(f"p{copy}/{side}{level}", OBJECT, above, PUBLIC | INTERFACE | ABSTRACT) for side in "LR"]
            pair[0].method(PUBLIC, "apply", "(I)I", ["iload 1", *mix(level), "ireturn"])
            pair[1].method(PUBLIC, f"m{level}", "(I)I", ["iload 1", *mix(copy), "ireturn"])
            above = [it.name for it in pair]
            made += pair
        # On Android each class needs a method for each level, so their number must not grow too.
        for number in range(IMPLEMENTERS):
            it = Class(f"p{copy}/C{number}", OBJECT, above)
            add_state(it, OBJECT, "state")
            code = [*create(it.name), *create(it.name), *USE, f"invokevirtual {it.name} m{number % size} (I)I"]
            children = (call(f"p{copy}/C{child}") for child in below(number, IMPLEMENTERS))
            it.method(PUBLIC | STATIC, "run", "(I)I", [*code, *children, "ireturn"])
            made.append(it)
    return Program([main_class(f"p{copy}/C0" for copy in range(COPIES)), *interface_and_caller(), *made])


def loops(size: int) -> Program:
    """Each inside the one before."""

    def body(copy: int) -> Iterator[str]:
        for number in range(size):
            yield from [f"top{number}:", "iload 0", f"sipush {number + copy + 1}", "iand", f"ifeq after{number}"]
        for number in reversed(range(size)):
            yield from ["iload 1", *mix(number), "istore 1", "iload 0", "sipush 1", "iushr", "istore 0"]
            yield from [f"goto top{number}", f"after{number}:"]

    return large_methods(body)


def calls(size: int) -> Program:
    """One chain through as many classes, and another through their initializers."""
    made = [Class(class_name(number)) for number in range(size)]
    for it, following in zip(made, [*made[1:], None]):
        it.field(PUBLIC | STATIC, "value")
        it.method(PUBLIC | STATIC, "run", "(I)I", [
            "iload 0", "ifeq done", "iload 0", "sipush 1", "iushr", *([call(following.name)] if following else []),
            f"getstatic {it.name} value I", "iadd", "ireturn", "done:", "iload 0", "ireturn",
        ], locals=1)
        read = [f"getstatic {following.name} value I", *mix(1)] if following else ["sipush 1"]
        it.method(STATIC, "<clinit>", "()V", [*read, f"putstatic {it.name} value I", "return"])
    return Program([main_class([class_name(0)]), *made])


def rules(size: int) -> Program:
    """The kinds that libraries ship, by turns, over one program."""

    def rule(number: int) -> str:
        name = class_name(number * 7 % CLASSES_UNDER_RULES).replace("/", ".")
        package = name.partition(".")[0]
        return [
            f"-keep class {name} {{ <init>(...); }}",
            f"-keepclassmembers class {package}.** {{ int get{number}*(); }}",
            f"-keep class * extends {name}",
            f"-keepclassmembers class * {{ @note.N{number} <fields>; }}",
            f"-keepclasseswithmembers class * {{ void on{number}(...); }}",
            f"-if class {package}.* -keep class {package}.<1>Adapter{number}",
            f"-keepnames class **.Model{number}*",
            f"-assumenosideeffects class {name} {{ void log(...); }}",
            f"-dontwarn gone{number}.**",
        ][number % 9]

    return Program(classes(CLASSES_UNDER_RULES).classes, "".join(rule(number) + "\n" for number in range(size)))


# With the usual size, which is that of a large program, class or method in real code.
SHAPES: dict[str, tuple[Callable[[int], Program], int]] = {
    "classes": (classes, 3000),
    "methods": (methods, 120),
    "blocks": (blocks, 500),
    "handlers": (handlers, 200),
    "cases": (cases, 250),
    "values": (values, 150),
    "depth": (depth, 20),
    "interfaces": (interfaces, 8),
    "loops": (loops, 10),
    "calls": (calls, 1000),
    "rules": (rules, 500),
}
