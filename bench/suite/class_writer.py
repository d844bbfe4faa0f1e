"""Writes class files for generated programs, which javac would take minutes to compile.

Code is a list of instructions such as `"iload 1"`, and labels such as `"top:"`. Frames need no analysis, since each
method with a label is static, has only `int` locals, sets all before its first label, and has an empty stack there.
"""
import struct
from collections.abc import Iterable

PUBLIC, STATIC, INTERFACE, ABSTRACT = 0x1, 0x8, 0x200, 0x400
OBJECT = "java/lang/Object"

PLAIN = {"aload_0": 0x2A, "pop": 0x57, "dup": 0x59, "iadd": 0x60, "imul": 0x68, "idiv": 0x6C, "iushr": 0x7C}
PLAIN |= {"iand": 0x7E, "ixor": 0x82, "ireturn": 0xAC, "areturn": 0xB0, "return": 0xB1, "arraylength": 0xBE}
LOCAL = {"iload": 0x15, "istore": 0x36}
JUMP = {"ifeq": 0x99, "ifne": 0x9A, "goto": 0xA7}
FIELD = {"getstatic": 0xB2, "putstatic": 0xB3, "getfield": 0xB4, "putfield": 0xB5}
CALL = {"invokevirtual": 0xB6, "invokespecial": 0xB7, "invokestatic": 0xB8}
TYPE = {"new": 0xBB, "checkcast": 0xC0, "instanceof": 0xC1}


def u2(*numbers: int) -> bytes:
    return struct.pack(f">{len(numbers)}H", *numbers)


def s4(*numbers: int) -> bytes:
    return struct.pack(f">{len(numbers)}i", *numbers)


def table(rows: list[bytes]) -> bytes:
    return u2(len(rows)) + b"".join(rows)


class Class:
    def __init__(self, name: str, parent: str = OBJECT, interfaces: Iterable[str] = (), access: int = PUBLIC) -> None:
        self.name = name
        self.pool: dict[bytes, int] = {}
        self.head = u2(access, self.type(name), self.type(parent)) + table([u2(self.type(it)) for it in interfaces])
        self.fields: list[bytes] = []
        self.methods: list[bytes] = []

    def constant(self, entry: bytes) -> int:
        return self.pool.setdefault(entry, len(self.pool) + 1)

    def text(self, text: str) -> int:
        return self.constant(b"\x01" + u2(len(text)) + text.encode("ascii"))

    def type(self, name: str) -> int:
        return self.constant(b"\x07" + u2(self.text(name)))

    def member(self, tag: int, owner: str, name: str, descriptor: str) -> bytes:
        signature = self.constant(b"\x0c" + u2(self.text(name), self.text(descriptor)))
        return u2(self.constant(bytes([tag]) + u2(self.type(owner), signature)))

    def attribute(self, name: str, content: bytes) -> bytes:
        return u2(self.text(name)) + s4(len(content)) + content

    def field(self, access: int, name: str) -> None:
        self.fields.append(u2(access, self.text(name), self.text("I"), 0))

    def method(self, access: int, name: str, descriptor: str, code: Iterable[str] = (), locals: int = 2) -> None:
        attributes = [] if access & ABSTRACT else [self.attribute("Code", self.code(list(code), locals))]
        self.methods.append(u2(access, self.text(name), self.text(descriptor)) + table(attributes))

    def code(self, lines: list[str], locals: int) -> bytes:
        """`catch FROM TO HANDLER` adds a row to the exception table."""
        labels: dict[str, int] = {}
        catches = [line.split()[1:] for line in lines if line.startswith("catch ")]
        # The second pass knows the labels ahead.
        for _ in range(2 if any(line.endswith(":") for line in lines) else 1):
            code = bytearray()
            for line in lines:
                if line.endswith(":"):
                    labels[line[:-1]] = len(code)
                elif not line.startswith("catch "):
                    code += self.instruction(line, len(code), labels)
        exception = self.type("java/lang/ArithmeticException") if catches else 0
        handlers, frames, previous = {labels[row[2]] for row in catches}, [], -1
        for offset in sorted(set(labels.values())):
            delta, previous = u2(offset - previous - 1), offset
            if not frames:
                frames.append(b"\xff" + delta + u2(locals) + b"\x01" * locals + u2(0))
            else:
                frames.append(b"\xf7" + delta + b"\x07" + u2(exception) if offset in handlers else b"\xfb" + delta)
        rows = [u2(*(labels[label] for label in row), exception) for row in catches]
        attributes = [self.attribute("StackMapTable", table(frames))] if frames else []
        return u2(4, locals) + s4(len(code)) + code + table(rows) + table(attributes)

    def instruction(self, line: str, offset: int, labels: dict[str, int]) -> bytes:
        name, *operands = line.split()
        if name in PLAIN:
            return bytes([PLAIN[name]])
        if name in LOCAL:
            slot = int(operands[0])
            return bytes([LOCAL[name], slot]) if slot < 256 else bytes([0xC4, LOCAL[name]]) + u2(slot)
        if name == "sipush":
            return b"\x11" + u2(int(operands[0]))
        if name in TYPE:
            return bytes([TYPE[name]]) + u2(self.type(operands[0]))
        if name in FIELD:
            return bytes([FIELD[name]]) + self.member(9, *operands)
        if name in CALL:
            return bytes([CALL[name]]) + self.member(10, *operands)
        if name == "invokeinterface":
            return b"\xb9" + self.member(11, *operands[:3]) + bytes([int(operands[3]), 0])
        distances = [labels.get(label, offset) - offset for label in operands]
        if name in JUMP:
            return bytes([JUMP[name]]) + struct.pack(">h", *distances)
        padding, (default, *cases) = bytes(3 - offset % 4), distances
        if name == "tableswitch":
            return b"\xaa" + padding + s4(default, 0, len(cases) - 1, *cases)
        assert name == "lookupswitch", line
        pairs = (number for index, case in enumerate(cases) for number in (index * index, case))
        return b"\xab" + padding + s4(default, len(cases), *pairs)

    def file(self) -> bytes:
        pool = u2(len(self.pool) + 1) + b"".join(self.pool)
        return u2(0xCAFE, 0xBABE, 0, 52) + pool + self.head + table(self.fields) + table(self.methods) + u2(0)
