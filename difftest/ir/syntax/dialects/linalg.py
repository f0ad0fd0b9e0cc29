"""How the linalg ops are written."""

from collections.abc import Sequence

from difftest.ir.builder import Builder
from difftest.ir.nests import implied_body
from difftest.ir.ops import LANGUAGE, linalg, packing
from difftest.ir.ops.kind import require, types_of
from difftest.ir.ops.linalg_named import FORMULAS, usual_attributes
from difftest.ir.ops.nests import nest_of
from difftest.ir.program import Op, Program, Region, Value, attrs
from difftest.ir.syntax import attributes
from difftest.ir.syntax.constants import read_constant
from difftest.ir.syntax.dialects.tensor import take_static, write_mixed
from difftest.ir.syntax.forms import FORMS, Form, Writer, commas, listed_types
from difftest.ir.syntax.ops import OpReader
from difftest.ir.syntax.tokens import Cursor, Token, quote
from difftest.ir.syntax.types import read_type
from difftest.ir.types import Type
from difftest.ir.verify import infer_types


def write_list(items: Sequence[object]) -> str:
    return f"[{commas(items)}]"


def write_loops(op: Op) -> str:
    iterators = write_list([f'"{iterator}"' for iterator in op.attr("iterator_types")])
    return f"indexing_maps = {write_list(op.attr('indexing_maps'))}, iterator_types = {iterators}"


def read_trait(op: OpReader) -> None:
    """A dictionary that may be given by an alias, as `#matmul_trait`."""
    attributes.read_dictionary(op.cursor.resolve(), op.entries)


def _write_operands(op: Op, out: Writer) -> str:
    count = nest_of(op).outputs
    groups = {"ins": op.operands[:-count], "outs": op.operands[-count:]}
    return "".join(f" {word}({out.typed(group)[1:]})" for word, group in groups.items() if group)


def _read_group(op: OpReader, word: str) -> int:
    """`ins(%a, %b : i8, i8)`. Gives how many operands it has."""
    cursor, first = op.cursor, len(op.uses)
    if cursor.accept(word):
        cursor.expect("(")
        if not cursor.sees(")"):
            cursor.separated(op.operand)
            cursor.expect(":")
            types = cursor.separated(lambda: read_type(cursor))
            require(len(types) == len(op.uses) - first, f"{word} needs one type for each operand")
            for position, type_ in enumerate(types, first):
                op.note_type("t", position, type_)
        cursor.expect(")")
    return len(op.uses) - first


def _read_operands(op: OpReader) -> int:
    """Gives the number of `outs`."""
    attributes.read_properties(op.cursor, op.entries)
    op.dictionary()
    _read_group(op, "ins")
    outputs = _read_group(op, "outs")
    require(outputs, "it needs an `outs` operand")
    return outputs


def _read_assigned(op: OpReader, name: str) -> None:
    op.cursor.expect(name, "=")
    op.named[name] = attributes.read_attribute(op.cursor, name)


def _write_results(op: Op) -> str:
    types = listed_types(op.results)
    return f" -> {types}" if len(op.results) == 1 else f" -> ({types})"


def _write_body(op: Op, out: Writer, label: bool) -> str:
    (body,) = op.regions
    return out.region(body, f"linalg.yield{out.typed(body.results)}", label)


def _require_yields(op: OpReader, outputs: int) -> None:
    count = len(op.regions[0].results)
    require(count == outputs, f"it has {outputs} `outs`, but its body yields {count} values")


def _write_generic(op: Op, out: Writer) -> str:
    head = f" {{{write_loops(op)}}}{_write_operands(op, out)}"
    return f"{head} {_write_body(op, out, label=True)}{_write_results(op)}"


def _read_generic(op: OpReader) -> None:
    read_trait(op)
    outputs = _read_operands(op)
    if op.cursor.accept("attrs"):
        op.cursor.expect("=")
        op.dictionary()
    op.region()
    _require_yields(op, outputs)
    op.arrow_results()


def _finish_generic(op: OpReader) -> None:
    op.take_entry("doc")


def _write_listed(op: Op) -> str:
    return "".join(f" {name} = {write_list(op.attr(name))}" for name in op.kind.attributes)


def _write_with_body(op: Op, out: Writer) -> str:
    arguments = commas(f"{out.name(value)}: {value.type}" for value in op.regions[0].arguments)
    head = _write_operands(op, out) + _write_listed(op)
    return f"{head} ({arguments}) {_write_body(op, out, label=False)}"


def _read_short_body(op: OpReader, cursor: Cursor) -> Region:
    """`{ arith.addi }` applies one op to a map's inputs, or to a reduction's total and input."""
    name = cursor.take("WORD", "an op")
    kind = LANGUAGE.get(name.text)
    if kind is None or not kind.elementwise:
        cursor.fail(f"the op {quote(name.text)} is outside the language", name)
    inner = OpReader(cursor, op.scope, kind, op.bodies)
    inner.dictionary()
    cursor.expect("}")

    def fill(*elements: Value) -> tuple[Value, ...]:
        *inputs, total = elements
        operands = [total, *inputs] if op.kind is linalg.REDUCE else inputs
        inner.uses, inner.written = [(value, name) for value in operands], {0: total.type}
        return op.build.append(kind, *inner.finish())

    return op.build.region([Type(value.type.element) for value, _ in op.uses], fill)


def _read_with_body(op: OpReader) -> None:
    cursor = op.cursor

    def read_argument() -> tuple[Token, Type]:
        name = cursor.take("VALUE", "an argument's %name")
        cursor.expect(":")
        type_ = read_type(cursor)
        cursor.skip_location()
        return name, type_

    short = cursor.skip_group("{") if cursor.sees("{") else None
    outputs = _read_operands(op)
    for name in op.kind.attributes:
        _read_assigned(op, name)
    op.dictionary()
    if short:
        op.regions.append(_read_short_body(op, short))
    else:
        arguments = cursor.bracketed("(", read_argument)
        if op.kind is linalg.MAP and len(arguments) == len(op.uses) - 1:
            # Before MLIR 22, a map's body had no argument for the `outs`.
            output, token = op.uses[-1]
            arguments.append((token._replace(text=""), Type(output.type.element)))
        op.region(arguments)
    _require_yields(op, outputs)


def _write_spread(op: Op, out: Writer) -> str:
    return _write_operands(op, out) + _write_listed(op)


def _read_spread(op: OpReader) -> None:
    _read_operands(op)
    _read_assigned(op, *op.kind.attributes)


def _write_named(op: Op, out: Writer) -> str:
    usual = usual_attributes(op.kind)
    given = {name: value for name, value in op.attrs if value != usual.get(name)}
    maps = given.pop("indexing_maps", None)
    entries = commas(
        f"{name} = "
        + (f"#linalg.type_fn<{v}>" if name == "cast" else f"dense<{list(v)}> : tensor<2xi64>")
        for name, v in given.items()
    )
    head = f" indexing_maps = {write_list(maps)}" if maps else ""
    return head + f" {{{entries}}}" * bool(entries) + _write_operands(op, out) + _write_results(op)


def _read_named(op: OpReader) -> None:
    if op.cursor.sees("indexing_maps"):
        _read_assigned(op, "indexing_maps")
    require(_read_operands(op) == 1, "it takes one `outs` operand")
    op.dictionary()
    op.arrow_results()


def _alone(body: Region) -> Program:
    """Numbered afresh, so that two bodies compare."""
    build = Builder(types_of(body.arguments))
    return build.program(build.inline(body, build.arguments))


def _finish_named(op: OpReader) -> None:
    """The generic form spells the body out, and MLIR would run it whatever the op's name."""
    usual = usual_attributes(op.kind)
    for name in op.kind.attributes:
        value = op.take_entry(name) if name not in op.named else None
        if value and name in ("strides", "dilations"):
            steps, type_ = read_constant(value)
            op.named[name] = steps * (type_.count // len(steps))
        elif value:
            op.named[name] = attributes.read_attribute(value, name)
        elif name in usual:
            op.named.setdefault(name, usual[name])
    if op.regions:
        types, build = tuple(value.type for value, _ in op.uses), Builder()
        infer_types(op.kind, types, None, attrs(**op.named))
        elements = [Type(type_.element) for type_ in types]
        implied = _alone(build.region(elements, implied_body(build, op.kind, op.named)))
        require([*map(_alone, op.regions)] == [implied], "its body is not what its name says")


def _write_packing(op: Op, out: Writer) -> str:
    source, into = op.operands[:2]
    text = f" {out.name(source)}"
    if packing.has_padding(op):
        text += f" padding_value({out.typed(op.operands[2:3])[1:]})"
    for name in ("outer_dims_perm", "inner_dims_pos"):
        if op.attr(name) or name == "inner_dims_pos":
            text += f" {name} = {write_list(op.attr(name))}"
    tiles = write_mixed(op.attr("inner_tiles"), map(out.name, packing.tile_operands(op)))
    return f"{text} inner_tiles = {tiles} into {out.name(into)} : {source.type} -> {into.type}"


def _read_packing(op: OpReader) -> None:
    cursor = op.cursor
    op.operand()
    _read_group(op, "padding_value")
    if cursor.sees("outer_dims_perm"):
        _read_assigned(op, "outer_dims_perm")
    _read_assigned(op, "inner_dims_pos")
    cursor.expect("inner_tiles", "=")
    op.named["inner_tiles"] = tuple(cursor.bracketed("[", op.position))
    cursor.expect("into")
    op.operand()
    op.uses.insert(1, op.uses.pop())
    op.dictionary()
    cursor.expect(":")
    op.note_type("t", 0, read_type(cursor))
    cursor.expect("->")
    op.note_type("r", 0, read_type(cursor))


def _finish_packing(op: OpReader) -> None:
    take_static(op, "inner_tiles")
    if "outer_dims_perm" not in op.entries:
        op.named.setdefault("outer_dims_perm", ())


FORMS[linalg.GENERIC] = Form(_write_generic, _read_generic, _finish_generic)
for _kinds, _form in (
    ((linalg.MAP, linalg.REDUCE), Form(_write_with_body, _read_with_body)),
    ((linalg.TRANSPOSE, linalg.BROADCAST), Form(_write_spread, _read_spread, _finish_named)),
    ((linalg.FILL, *FORMULAS), Form(_write_named, _read_named, _finish_named)),
    ((packing.PACK, packing.UNPACK), Form(_write_packing, _read_packing, _finish_packing)),
):
    FORMS.update(dict.fromkeys(_kinds, _form))
