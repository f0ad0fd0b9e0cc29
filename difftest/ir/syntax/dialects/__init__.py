"""The custom forms of ops, by dialect. Importing this package fills `FORMS`."""

from difftest.ir.syntax.dialects import scf, tosa

__all__ = ["scf", "tosa"]
