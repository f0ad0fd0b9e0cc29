"""The custom forms of ops, by dialect. Importing this package fills `FORMS`."""

from difftest.ir.syntax.dialects import linalg, scf, tensor, tosa, vector

__all__ = ["linalg", "scf", "tensor", "tosa", "vector"]
