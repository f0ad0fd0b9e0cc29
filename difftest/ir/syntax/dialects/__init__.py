"""The custom forms of ops, by dialect. Importing this package fills `FORMS`."""

from difftest.ir.syntax.dialects import (
    affine,
    bufferization,
    func,
    linalg,
    masks,
    scf,
    tensor,
    tosa,
    vector,
)

__all__ = ["affine", "bufferization", "func", "linalg", "masks", "scf", "tensor", "tosa", "vector"]
