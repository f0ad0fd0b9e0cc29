"""Every op, declared once: its signature, its syntax and what its operands must satisfy."""

from difftest.ir.ops import (
    affine,
    arith,
    contraction,
    func,
    kernel,
    linalg,
    linalg_named,
    masks,
    memref,
    packing,
    scf,
    tensor,
    tosa,
    tosa_control,
    tosa_layers,
    tosa_layout,
    transfers,
    vector,
)
from difftest.ir.ops.kind import KINDS, OpKind

LANGUAGE: dict[str, OpKind] = {
    name: kind for name, kind in KINDS.items() if kind.in_programs and not kind.extends
}
"""The ops that a program may hold, by their MLIR names."""

EXTENDED: dict[OpKind, OpKind] = {kind.extends: kind for kind in KINDS.values() if kind.extends}
"""A program may hold these too, each under the name of the simpler op that it extends."""

STRAIGHT_LINE = {name: kind for name, kind in LANGUAGE.items() if not kind.structured}

__all__ = [
    "EXTENDED",
    "LANGUAGE",
    "STRAIGHT_LINE",
    "affine",
    "arith",
    "contraction",
    "func",
    "kernel",
    "linalg",
    "linalg_named",
    "masks",
    "memref",
    "packing",
    "scf",
    "tensor",
    "tosa",
    "tosa_control",
    "tosa_layers",
    "tosa_layout",
    "transfers",
    "vector",
]
