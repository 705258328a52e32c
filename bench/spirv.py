"""Just enough of a SPIR-V reader to count instructions and find a shader's interface. It shares nothing with
Planish, which it measures."""

import struct
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path

from .process import attempt

HEADER_WORDS = 5


class Op(IntEnum):
    Line = 8
    ExtInstImport = 11
    ExtInst = 12
    EntryPoint = 15
    TypeBool = 20
    TypeInt = 21
    TypeFloat = 22
    TypeVector = 23
    TypeMatrix = 24
    TypeImage = 25
    TypeSampler = 26
    TypeSampledImage = 27
    TypeArray = 28
    TypeRuntimeArray = 29
    TypeStruct = 30
    TypePointer = 32
    Constant = 43
    SpecConstant = 50
    Function = 54
    Variable = 59
    Load = 61
    Decorate = 71
    MemberDecorate = 72
    SampledImage = 86
    NoLine = 317


def complaint(module: Path) -> str:
    """What the validator has against a module, which is nothing if it is valid."""
    done = attempt("spirv-val", "--scalar-block-layout", module)
    return done.stderr.strip() or f"status {done.returncode}" if done.returncode else ""


def instructions(data: bytes) -> Iterator[tuple[int, tuple[int, ...]]]:
    """The opcode and operands of each instruction of a valid module."""
    words, at = struct.unpack(f"<{len(data) // 4}I", data), HEADER_WORDS
    while at < len(words):
        length, opcode = divmod(words[at], 1 << 16)
        yield opcode, words[at + 1 : at + length]
        at += length


def string(words: tuple[int, ...]) -> str:
    return struct.pack(f"<{len(words)}I", *words).partition(b"\0")[0].decode()


class Module:
    def __init__(self, path: Path) -> None:
        self.code_size = 0  # instructions in functions, debug information aside
        self.entry_points: list[tuple[int, str]] = []  # execution model, name
        self.types: dict[int, tuple[int, ...]] = {}  # opcode, then operands
        self.constants: dict[int, int] = {}
        self.decorations: dict[int, dict[int, int]] = defaultdict(dict)  # the first literal of each
        self.member_decorations: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)  # by struct and member
        self.variables: list[tuple[int, int, int]] = []  # id, storage class, pointee
        debug_sets = set()
        for op, operands in instructions(path.read_bytes()):
            if self.code_size or op == Op.Function:
                self.code_size += not (op in (Op.Line, Op.NoLine) or op == Op.ExtInst and operands[2] in debug_sets)
            elif op == Op.ExtInstImport and "DebugInfo" in string(operands[1:]):
                debug_sets.add(operands[0])
            elif op == Op.EntryPoint:
                self.entry_points.append((operands[0], string(operands[2:])))
            elif Op.TypeBool <= op <= Op.TypePointer:
                self.types[operands[0]] = (op, *operands[1:])
            elif op in (Op.Constant, Op.SpecConstant):
                self.constants[operands[1]] = operands[2]
            elif op == Op.Decorate:
                self.decorations[operands[0]][operands[1]] = operands[2] if len(operands) > 2 else 0
            elif op == Op.MemberDecorate:
                self.member_decorations[operands[0], operands[1]][operands[2]] = operands[3] if len(operands) > 3 else 0
            elif op == Op.Variable and operands[0] in self.types:
                self.variables.append((operands[1], operands[2], self.types[operands[0]][2]))
