"""A pass whose fault no reduction can bring inside the TOSA specification."""

from difftest import Pass


def refuse_dynamic_tosa(program):
    if any(op.kind.dialect == "tosa" and not op.type.is_static for op in program.ops):
        raise ValueError("a size is unknown")
    return program


STATIC_TOSA = Pass("static-tosa", refuse_dynamic_tosa, before=("lower-tosa",))
