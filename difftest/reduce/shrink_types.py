"""Reduction passes that change shapes and widths."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from math import lcm

from difftest.ir.affine import AffineMap, Input
from difftest.ir.module import MACHINE_WIDTHS
from difftest.ir.ops.nests import extents, nest_of
from difftest.ir.program import Op, Value
from difftest.ir.types import DYNAMIC, INDEX, Element, Type, integer
from difftest.reduce.editing import CaseEditor, Proposals
from difftest.reduce.flatten import flattened
from difftest.reduce.order import WIDTHS, width_rank
from difftest.reduce.retype import Retype, retyped

_WIDTH_PAIRS = ((8, 16), (8, 32), (1, 8), (4, 8), (1, 2), (2, 4), (3, 8), (2, 3))
"""Narrower first. Casts and bitcasts often need two widths to change together."""
_SMALL_GRIDS = ((1, 1), (1, 2), (2, 1), (2, 2), (2, 3), (3, 2), (3, 3))


def _swap_shapes(table: Mapping[Type, Type]) -> Retype:
    """Whatever the element type."""
    shapes = {old.with_bits(1): new for old, new in table.items()}
    return lambda type_: shapes.get(type_.with_bits(1), type_).with_element(type_.element)


def _swap_elements(table: Mapping[Element, Element]) -> Retype:
    return lambda type_: type_.with_element(table.get(type_.element, type_.element))


def _resize(old: int, new: int) -> Retype:
    return lambda type_: type_.with_shape(new if size == old else size for size in type_.shape)


def _scale_rows(old: int, new: int) -> Retype:
    """Change every last size by one ratio, as bitcasts and interleaves need."""

    def scale(type_: Type) -> Type:
        if not type_.shape or type_.shape[-1] == DYNAMIC or type_.shape[-1] * new % old:
            return type_
        return type_.with_shape((*type_.shape[:-1], type_.shape[-1] * new // old))

    return scale


def smaller_sizes(size: int) -> list[int]:
    """Among them are those that keep a size's place beside a multiple of 8."""
    sizes = {1, 2, 3, 4, 5, 8, 9, 16, 17, size % 8, size // 2, size - 8, size - 2, size - 1}
    sizes |= {6, 7, 12, 24, 32, 33, 40, 48}
    return sorted(n for n in sizes if 0 < n < size)


def flatten(editor: CaseEditor) -> Proposals:
    yield flattened(editor)


def bypass_casts(editor: CaseEditor) -> Proposals:
    """Give an op's operand and result one type, so that a cast or a reshape goes."""
    for op in editor.ops:
        if op.kind.converts:
            for old, new in ((op.type, op.operands[0].type), (op.operands[0].type, op.type)):
                if old.bits == new.bits:
                    yield retyped(editor, _swap_shapes({old: new}))
                else:
                    yield retyped(editor, _swap_elements({old.element: new.element}))


def _fewer_axes(old: Type) -> Iterator[Type]:
    yield Type(old.element)
    yield old.with_shape((1,))
    yield Type(old.element, "vector", (old.count,))
    yield old.with_shape((old.count,))
    for axis, size in enumerate(old.shape):
        before, after = old.shape[:axis], old.shape[axis + 1 :]
        yield old.with_shape((*before, *after))
        yield from (old.with_shape((*before, n, *after)) for n in (1, 2) if n < size)


def drop_axes(editor: CaseEditor) -> Proposals:
    yield retyped(editor, lambda t: Type(t.element))
    yield retyped(editor, lambda t: t if t.is_scalar else t.with_shape(t.shape[-1:] or (1,)))
    yield retyped(editor, lambda t: t.with_shape(t.shape[t.rank > 1 :]))
    yield retyped(editor, lambda t: t.with_shape(t.shape[: t.rank - (t.rank > 1)]))
    for old in dict.fromkeys(value.type.with_bits(1) for value in editor.values):
        for new in _fewer_axes(old) if not old.is_scalar else ():
            yield retyped(editor, _swap_shapes({old: new}))


def shrink_sizes(editor: CaseEditor) -> Proposals:
    sizes = {size for value in editor.values for size in value.type.shape}
    for size in sorted(sizes, reverse=True):
        for smaller in smaller_sizes(size):
            yield retyped(editor, _resize(size, smaller))
            yield retyped(editor, _scale_rows(size, smaller))


def _with_loop_size(op: Op, loop: int, size: int | None) -> dict[Value, Type]:
    """The operands' types, if the axes that a loop indexes had that size, or were gone."""

    def resized(operand: Value, map_: AffineMap) -> Type:
        axes = zip(map_.results, operand.type.shape, strict=True)
        sizes = (size if result == Input(loop) else old for result, old in axes)
        return operand.type.with_shape(filter(None, sizes))

    return dict(zip(op.operands, map(resized, op.operands, nest_of(op).maps), strict=True))


def shrink_nests(editor: CaseEditor) -> Proposals:
    """One loop at a time, even where other loops have the same size."""
    for op in (op for op in editor.ops if op.kind.nest):
        nest = nest_of(op)
        for loop, size in enumerate(extents(nest, [value.type.shape for value in op.operands])):
            if op.attr("iterator_types"):
                axes = [tuple(r for r in map_.results if r != Input(loop)) for map_ in nest.maps]
                maps = tuple(AffineMap(len(nest.iterators), each) for each in axes)
                edit = op, op.with_attrs(indexing_maps=maps)
                yield retyped(editor, chosen=_with_loop_size(op, loop, None), edit=edit)
            for smaller in smaller_sizes(size):
                yield retyped(editor, chosen=_with_loop_size(op, loop, smaller))


def keep_last_lanes(editor: CaseEditor) -> Proposals:
    """A shorter constant keeps its first elements, and the ones that matter may be its last."""
    program = editor.program
    listed = {op: op.attr("value") for op in program.ops if op.kind.constant}
    if any(value[1:] for value in listed.values()):
        ops = [op.with_attrs(value=listed[op][::-1]) if op in listed else op for op in program.ops]
        yield from shrink_sizes(CaseEditor(editor.edited(ops)))


def shrink_reshapes(editor: CaseEditor) -> Proposals:
    """Both sides of a reshape must change together."""
    for op in editor.ops:
        if op.kind.reshapes:
            row, grid = sorted((op.operands[0].type, op.type), key=lambda type_: type_.rank)
            for rows, columns in _SMALL_GRIDS:
                table = {
                    row: row.with_shape((rows * columns,)),
                    grid: grid.with_shape((rows, columns)),
                }
                yield retyped(editor, _swap_shapes(table))


def _recast(narrow: Type, wide: Type, widths: tuple[int, int]) -> Retype:
    """A bitcast between the shortest rows that these widths allow."""
    table = {
        old: Type(integer(bits), "vector", (lcm(*widths) // bits,))
        for old, bits in zip((narrow, wide), widths, strict=True)
    }
    reshape = _swap_shapes(table)
    rewidth = _swap_elements({old.element: new.element for old, new in table.items()})
    return lambda type_: rewidth(reshape(type_))


def shrink_bitcasts(editor: CaseEditor) -> Proposals:
    for op in editor.ops:
        if op.kind.regroups_bits:
            narrow, wide = sorted((op.operands[0].type, op.type), key=lambda type_: type_.bits)
            for widths in (*_WIDTH_PAIRS, (narrow.bits, wide.bits)):
                yield retyped(editor, _recast(narrow, wide, widths))


def simplify_widths(editor: CaseEditor) -> Proposals:
    elements = list(dict.fromkeys(value.type.element for value in editor.values))
    if any(op.kind.structured for op in editor.ops):
        if INDEX in elements and not any(op.kind.loops for op in editor.ops):
            yield retyped(editor, _swap_elements({INDEX: integer(WIDTHS[0])}))
        # For a counter or a subscript, nothing is plainer.
        elements = [element for element in elements if element != INDEX]
    by_width = sorted(elements, key=lambda element: element.bits)
    yield retyped(
        editor, _swap_elements(dict(zip(by_width, map(integer, MACHINE_WIDTHS), strict=False)))
    )
    for old in elements:
        odd = [old.bits // 2, old.bits - 8, old.bits - 1] if old.bits not in WIDTHS else []
        for new in map(integer, (old.bits, *WIDTHS, *(bits for bits in odd if bits > 0))):
            if width_rank(new) < width_rank(old):
                yield retyped(editor, _swap_elements({old: new}))
    for pair in combinations(by_width, 2):
        for widths in _WIDTH_PAIRS:
            table = dict(zip(pair, map(integer, widths), strict=True))
            yield retyped(editor, _swap_elements(table))
