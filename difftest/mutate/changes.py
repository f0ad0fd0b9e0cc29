"""The small changes to one program. Each gives None if it finds no place to work.

What a change gives may be invalid or undefined: its caller checks.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from difftest.generate import operands, ratios
from difftest.generate.choices import Choices
from difftest.generate.constraints import ANYTHING, Constraint, direct_constraints
from difftest.generate.type_picker import TypePicker, row_length
from difftest.ir.case import Case
from difftest.ir.edit import assemble
from difftest.ir.ops import LANGUAGE, arith, vector
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op, Program, Value, attrs, walk
from difftest.ir.subset import Subset
from difftest.ir.types import INDEX, Element, Type, integer
from difftest.mutate.bounds import quick_inputs
from difftest.mutate.sizes import Sizes
from difftest.reduce.editing import CaseEditor, every_value, spliced
from difftest.reduce.fix_sizes import made_static
from difftest.reduce.retype import retyped_program

_SIGNS = (
    *(("extsi", "extui"), ("shrsi", "shrui"), ("divsi", "divui"), ("remsi", "remui")),
    *(("minsi", "minui"), ("maxsi", "maxui"), ("ceildivsi", "ceildivui")),
    *(("mulsi_extended", "mului_extended"), ("index_cast", "index_castui")),
    *(("slt", "ult"), ("sle", "ule"), ("sgt", "ugt"), ("sge", "uge")),
    *((f"pooling_nhwc_{pool}", f"pooling_nhwc_{pool}_unsigned") for pool in ("min", "max")),
    ("cast_signed", "cast_unsigned"),
)
_OTHER_SIGN = dict(_SIGNS) | {unsigned: signed for signed, unsigned in _SIGNS}
"""Of ops without their dialect, and of attributes' values."""
_KEYWORDS = {"predicate": arith.PREDICATES, "kind": tuple(vector.COMBINERS)}


def rebuilt(arguments: Sequence[Value], ops: Sequence[Op], results: Iterable[Value]) -> Program:
    """Without its dead ops and unused arguments."""
    whole = assemble(arguments, ops, tuple(results))
    inside = (v for op in walk(whole.ops) for region in op.regions for v in region.results)
    used = {*whole.results, *inside, *(value for op in walk(whole.ops) for value in op.operands)}
    kept = [argument for argument in whole.arguments if argument in used]
    return whole if len(kept) == len(whole.arguments) else assemble(kept, whole.ops, whole.results)


def _replacing(program: Program, old: Op, new: Op) -> Program:
    return program._replace(ops=spliced(program.ops, lambda op: [new] if op is old else None))


def _constraint(program: Program, value: Value) -> Constraint:
    found = ANYTHING
    for op in walk(program.ops):
        for operand, asked in direct_constraints(op) if value in op.operands else ():
            found &= asked if operand == value else ANYTHING
    return found


def _constant(value: Value, choose: Choices, constraint: Constraint = ANYTHING) -> Op:
    numbers = operands.numbers(choose, value.type.element, value.type.count, constraint)
    elements = tuple(numbers[: 1 if len(set(numbers)) == 1 else None])
    return Op(arith.CONSTANT, (), (value,), attrs(value=elements))


def _binary_kinds(subset: Subset, dialect: str) -> list[OpKind]:
    kinds = (kind for name, kind in LANGUAGE.items() if name in subset.ops)
    return [k for k in kinds if k.same_type and k.arity == 2 and k.dialect == dialect]


def with_elements(program: Program, table: dict[Element, Element]) -> Program | None:
    return retyped_program(program, lambda t: t.with_element(table.get(t.element, t.element)))


def change_widths(program: Program, choose: Choices, subset: Subset) -> Program | None:
    """One element type becomes another, or all double or halve together."""
    elements = dict.fromkeys(value.type.element for value in every_value(program))
    data = [element for element in elements if element != INDEX]
    if not data:
        return None
    if len(data) > 1 and choose.chance(0.25):
        times = choose.pick((0.5, 2))
        scaled = {old: integer(int(old.bits * times)) for old in data if old.bits > 1}
        return with_elements(program, scaled)
    new = TypePicker(subset, choose).favourites[0]
    return with_elements(program, {choose.pick(data): new}) if new != INDEX else None


def _with_other_sign(op: Op) -> Op:
    dialect, _, name = op.kind.name.partition(".")
    if name in _OTHER_SIGN and (kind := LANGUAGE.get(f"{dialect}.{_OTHER_SIGN[name]}")):
        return op.with_kind(kind)
    words = {name: value for name, value in op.attrs if isinstance(value, str)}
    other = {name: _OTHER_SIGN[word] for name, word in words.items() if word in _OTHER_SIGN}
    return op.with_attrs(**other) if other else op


def change_signs(program: Program, choose: Choices, _: Subset) -> Program | None:
    """Of one op, which makes a near miss of a pattern, or of all, which makes its twin."""
    signed = [op for op in walk(program.ops) if _with_other_sign(op) is not op]
    if not signed:
        return None
    if choose.chance(0.3):
        return program._replace(ops=spliced(program.ops, lambda op: [_with_other_sign(op)]))
    op = choose.pick(signed)
    return _replacing(program, op, _with_other_sign(op))


def change_size(program: Program, choose: Choices, _: Subset) -> Program | None:
    """Of one class of axes, or of all that have its size."""
    sizes = Sizes(program)
    if not sizes.free:
        return None
    axis = choose.pick([axis for axis in sizes.free if axis.size > 1] or sizes.free)
    if choose.chance(0.2):
        axis = choose.pick(sizes.free)
    is_row = axis.value.type.rank == 1
    size = row_length(choose) if is_row else choose.weighted(ratios.SIZES)
    if choose.chance(0.25):
        size = choose.pick((axis.size + 1, axis.size - 1 or 2, axis.size * 2))
    alike = [each for each in sizes.free if each.size == axis.size]
    return sizes.resized(dict.fromkeys(alike if choose.chance(0.3) else [axis], size))


def is_elementwise(program: Program) -> bool:
    return all(op.kind.elementwise or op.kind.constant for op in program.ops)


def with_shape_of(program: Program, like: Type) -> Program | None:
    """For an elementwise program."""
    return retyped_program(program, lambda old: like.with_element(old.element))


def change_shape_class(program: Program, choose: Choices, subset: Subset) -> Program | None:
    """Scalars become vectors, and so on, where each op works element by element."""
    if not is_elementwise(program):
        return None
    types = TypePicker(subset, choose)
    return with_shape_of(program, types.type(choose, types.shape_class(choose), integer(8)))


@lru_cache(maxsize=256)
def static_forms(program: Program) -> tuple[Program, ...]:
    """The program at each of a few choices of its run-time sizes."""
    groups = quick_inputs(program, 0, sets=4).groups
    cases = (Case(program, (group.take([0]),)) for group in groups)
    return tuple(rebuilt(*made_static(CaseEditor(case)).program) for case in cases)


def fix_sizes(program: Program, choose: Choices, _: Subset) -> Program | None:
    if all(value.type.is_static for value in every_value(program)):
        return None
    return choose.pick(static_forms(program) or (None,))


def change_constant(program: Program, choose: Choices, _: Subset) -> Program | None:
    """An index is a bound or a position, and moves only a little."""
    constants = [op for op in walk(program.ops) if op.kind.constant]
    if not constants:
        return None
    op = choose.pick(constants)
    if op.type.element == INDEX or choose.chance(0.2):
        step = choose.pick((1, -1, 2))
        moved = tuple((number + step) % 2**op.type.bits for number in op.attr("value"))
        return _replacing(program, op, op.with_attrs(value=moved))
    new = _constant(op.result, choose, _constraint(program, op.result))
    return _replacing(program, op, new._replace(kind=op.kind))


def fix_argument(program: Program, choose: Choices, _: Subset) -> Program | None:
    """A constant takes an argument's place, for the folders."""
    static = [value for value in program.arguments if value.type.is_static]
    if not static or len(program.arguments) < 2:
        return None
    value = choose.pick(static)
    constraint = _constraint(program, value)
    if value.type.element == INDEX:
        constraint &= Constraint(below=8)
    ops = (_constant(value, choose, constraint), *program.ops)
    return rebuilt([each for each in program.arguments if each != value], ops, program.results)


def free_constant(program: Program, choose: Choices, _: Subset) -> Program | None:
    """An argument takes a constant's place, so that nothing folds."""
    constants = [op for op in walk(program.ops) if op.kind.constant and op.type.element != INDEX]
    if not constants:
        return None
    gone = choose.pick(constants)
    ops = spliced(program.ops, lambda op: () if op is gone else None)
    return rebuilt([*program.arguments, gone.result], ops, program.results)


def _variants(op: Op, subset: Subset) -> list[Op]:
    found = [
        op.with_attrs(**{name: word})
        for name, words in _KEYWORDS.items()
        if op.attr(name)
        for word in words
    ]
    found += [op.with_attrs(flags=flags) for flags in ((), *((flag,) for flag in op.kind.flags))]
    if op.kind.same_type and op.kind.arity == 2:
        kinds = _binary_kinds(subset, op.kind.dialect)
        found += [Op(kind, op.operands, op.results) for kind in kinds]
    if op.kind.elementwise and op.kind.arity == 2:
        found += [op._replace(operands=op.operands[::-1])] * 2
    return [variant for variant in found if variant != op]


def change_op(program: Program, choose: Choices, subset: Subset) -> Program | None:
    """Another op of the same form, or another predicate, flag or order of operands."""
    ops = [op for op in walk(program.ops) if op.kind.elementwise or op.attr("kind")]
    if not ops:
        return None
    op = choose.pick(ops)
    variants = _variants(op, subset)
    return _replacing(program, op, choose.pick(variants)) if variants else None


def followed_by(program: Program, old: Value, ops: Sequence[Op], new: Value) -> tuple[Op, ...]:
    """The program's ops, with `ops` just after `old` is made, and `new` in its place from there."""
    renamed = spliced(program.ops, lambda _: None, lambda value: new if value == old else value)
    return spliced(renamed, lambda op: [op, *ops] if old in op.results else None)


def data_values(program: Program) -> list[Value]:
    """The integers that its ops compute, at any depth."""
    made = (op for op in walk(program.ops) if not (op.kind.constant or op.kind.uninitialised))
    values = (value for op in made for value in op.results if value.type.element.kind == "int")
    return [value for value in values if value.type.container != "memref"]


def insert_op(program: Program, choose: Choices, subset: Subset) -> Program | None:
    """A value passes through one more op, with a constant."""
    values = [value for value in data_values(program) if value.type.is_static]
    kinds = _binary_kinds(subset, "arith")
    if not (values and kinds):
        return None
    old = choose.pick(values)
    other, new = Value(-1, old.type), Value(-2, old.type)
    op = Op(choose.pick(kinds), (old, other), (new,))
    constraint = dict(direct_constraints(op)).get(other, ANYTHING)
    ops = followed_by(program, old, [_constant(other, choose, constraint), op], new)
    return rebuilt(program.arguments, ops, (new if v == old else v for v in program.results))
