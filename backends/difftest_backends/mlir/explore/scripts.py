"""The steps of a transform script. A pass list holds each as `transform.OP{OPTION=VALUE ...}`.

Only these templates give a script its text, and their values are numbers and plain words. So a
case file holds its script inline, and still cannot make `mlir-opt` read a file or run a pass.
"""

import re
import textwrap
import zlib
from collections.abc import Mapping
from string import Formatter
from typing import NamedTuple

from difftest.errors import UserError
from difftest_backends.mlir.pipeline import Pass, options_of, transform_script

PREFIX = "transform."
PATTERNS = "transform.apply_patterns."
_ANY = "!transform.any_op"
_STRUCTURED = "interface{LinalgOp}"
_PRODUCTS = "linalg.matmul linalg.batch_matmul"


class Step(NamedTuple):
    operands: str = ""
    """What follows the op's target. An option stands in braces, and has a default after a colon."""
    results: int | None = 1
    """None for an op that is typed by its target alone."""
    on: str = ""
    """The ops that it is applied to, if not all of linalg's structured ones."""
    sizes: str = ""
    """The option that has an entry for each of the op's first loops."""
    makes_loops: bool = False
    """It has one more result for each size that is not 0."""
    all_loops: bool = False
    """The op must have just as many loops as there are sizes."""
    along: str = ""
    """The kind of loop, `parallel` or `reduction`, that a size other than 0 must fall on."""
    projections: bool = False
    """Each of the op's subscripts must be a plain loop."""
    last_only: bool = False
    """It takes the op that makes a function's first result, and leaves its producers for fusing."""


def _reduction(operands: str) -> Step:
    return Step(operands, 4, sizes="sizes", all_loops=True, along="reduction", projections=True)


_PADS = Step(sizes="sizes", along="parallel", projections=True)
STEPS = {
    "structured.tile_using_for": Step("tile_sizes [{sizes}]", sizes="sizes", makes_loops=True),
    "structured.tile_using_forall": Step(
        "{by:tile_sizes} [{sizes}]", 2, sizes="sizes", along="parallel"
    ),
    "structured.fuse": Step(
        "tile_sizes [{sizes}]", sizes="sizes", makes_loops=True, along="parallel", last_only=True
    ),
    "structured.tile_reduction_using_for": _reduction("by tile_sizes = [{sizes}]"),
    "structured.tile_reduction_using_forall": _reduction("by num_threads = [{sizes}]"),
    "structured.split_reduction": Step(
        "{{split_factor = {factor}, insert_split_dimension = 0}}",
        4,
        sizes="sizes",
        along="reduction",
        projections=True,
    ),
    "structured.split": Step("after {after} {{dimension = {loop:0}}}", None),
    "structured.interchange": Step(
        "iterator_interchange = [{order}]", on="linalg.generic", sizes="order", all_loops=True
    ),
    "structured.pad": _PADS._replace(
        operands="pad_to_multiple_of [{nonzero}] "
        '{{padding_dimensions = [{loops}], copy_back_op = "none"}}',
        results=3,
    ),
    "structured.pack": _PADS._replace(operands="packed_sizes = [{sizes}]", all_loops=True),
    "structured.pack_greedily": Step(
        "matmul_packed_sizes = [{sizes}] matmul_inner_dims_order = [{order:0,1,2}]", on=_PRODUCTS
    ),
    "structured.vectorize": Step("vector_sizes [{sizes}]", None, sizes="sizes", all_loops=True),
    "structured.vectorize_children_and_apply_patterns": Step("{{{also:}}}", on="func.func"),
    "structured.transpose_matmul": Step("<{side:lhs}>", on=_PRODUCTS),
    "structured.transpose_conv2d": Step(on="linalg.conv_2d_nhwc_fhwc linalg.conv_2d_nhwc_fhwc_q"),
    "structured.convert_conv2d_to_img2col": Step(
        results=2,
        on="linalg.conv_2d_nhwc_hwcf linalg.conv_2d_nhwc_fhwc linalg.conv_2d_nchw_fchw "
        "linalg.depthwise_conv_2d_nhwc_hwc",
    ),
    "structured.rewrite_in_destination_passing_style": Step(
        on="tensor.pad tensor.generate tensor.from_elements"
    ),
    "structured.hoist_redundant_vector_broadcasts": Step(on="func.func"),
    "loop.unroll": Step("{{factor = {factor}}}", None, on="scf.for affine.for"),
    "loop.peel": Step("{{peel_front = {front:false}}}", 2, on="scf.for"),
    "loop.promote_if_one_iteration": Step("", None, on="scf.for affine.for"),
}


class _Filler(Formatter):
    def __init__(self, name: str, options: Mapping[str, str]) -> None:
        self.name, self.options = name, options

    def fill(self, template: str) -> str:
        text = ""
        for literal, option, default, _ in self.parse(template):
            text += literal
            if option and option not in self.options and f"{{{option}:" not in template:
                raise UserError(f"the step {self.name} needs the option {option}")
            text += self.options.get(option or "", default or "")
        return text


def _numbers(name: str, options: Mapping[str, str], option: str) -> list[int]:
    if not re.fullmatch(r"\d{1,4}(,\d{1,4})*", options.get(option, "")):
        raise UserError(f"the step {name} needs the option {option}, with numbers such as 2,0,3")
    return [int(size) for size in options[option].split(",")]


def _listed(numbers: list[int]) -> str:
    return ", ".join(map(str, numbers))


def _checks(step: Step, sizes: list[int]) -> list[str]:
    """Matchers for what the caller must ensure of one op, which is `%it`."""
    checks = [f"transform.match.structured.dim %it[{len(sizes) - 1}] : {_ANY}"] if sizes else []
    if step.all_loops:
        number = "!transform.param<i64>"
        checks += [
            f"%rank = transform.match.structured.rank %it : ({_ANY}) -> {number}",
            f"%wanted = transform.param.constant {len(sizes)} : i64 -> {number}",
            f"transform.match.param.cmpi eq %rank, %wanted : {number}",
        ]
    if step.along:
        loops = _listed([at for at, size in enumerate(sizes) if size])
        checks.append(f"transform.match.structured.dim %it[{loops}] {{{step.along}}} : {_ANY}")
    if step.projections:
        checks += [
            f"transform.match.structured.{side} %it[all] {{projected_permutation}} : {_ANY}"
            for side in ("input", "init")
        ]
    return checks


def _block(head: str, argument: str, lines: list[str]) -> list[str]:
    return [f"{head} {{", f"^bb0({argument}: {_ANY}):", *(f"  {line}" for line in lines), "}"]


def _selection(step: Step, checks: list[str]) -> list[str]:
    """Defines `%ops`. An op that fails a check is passed over, which is no failure of the step."""
    names = ", ".join(f'"{name}"' for name in ["func.return"] * step.last_only or step.on.split())
    match = f"transform.structured.match {f'ops{{[{names}]}}' if names else _STRUCTURED} in %root"
    if not checks:
        return [f"%ops = {match} : ({_ANY}) -> {_ANY}"]
    op, lines = "%tried", []
    if step.last_only:
        op = "%last"
        lines = [f"%last = transform.get_producer_of_operand %tried[0] : ({_ANY}) -> {_ANY}"]
    lines += _block(f"transform.match.structured {op} : {_ANY}", "%it", checks)
    lines.insert(-1, "  transform.match.structured.yield")
    lines.append(f"transform.yield {op} : {_ANY}")
    typed = f": {_ANY} -> {_ANY}"
    for result, head, argument in (
        ("%fit", f"transform.sequence %one {typed} failures(propagate)", "%tried"),
        ("%kept", f"transform.sequence %each {typed} failures(suppress)", "%one"),
    ):
        lines = _block(f"{result} = {head}", argument, lines)
        lines.append(f"transform.yield {result} : {_ANY}")
    every = f"%all = {match} : ({_ANY}) -> {_ANY}"
    return [every, *_block(f"%ops = transform.foreach %all {typed}", "%each", lines)]


def _on_ops(name: str, step: Step, options: Mapping[str, str]) -> list[str]:
    sizes = _numbers(name, options, step.sizes) if step.sizes else []
    loops = [at for at, size in enumerate(sizes) if size]
    derived = {"loops": _listed(loops), "nonzero": _listed([sizes[at] for at in loops])}
    operands = _Filler(name, {**options, **derived}).fill(step.operands)
    target, typed, lines = "%op", _ANY, []
    if name == "transform.loop.peel":
        target, typed = "%loop", '!transform.op<"scf.for">'
        lines = [f"%loop = transform.cast %op : {_ANY} to {typed}"]
    if step.results is not None:
        results = [_ANY] * (step.results + step.makes_loops * len(loops))
        typed = f"({typed}) -> " + (f"({', '.join(results)})" if results[1:] else _ANY)
    lines.append(f"{name} {target} {operands} : {typed}")
    each = _block(f"transform.foreach %ops : {_ANY}", "%op", lines)
    return [*_selection(step, _checks(step, sizes)), *each]


def _patterns(name: str, options: Mapping[str, str]) -> list[str]:
    given = "".join(f" {option} = {value}" for option, value in options.items())
    return [
        *_selection(Step(on="func.func"), []),
        "transform.apply_patterns to %ops {",
        f"  {name}{given}",
        f"}} : {_ANY}",
    ]


def is_step(each: Pass) -> bool:
    return each.name.startswith(PREFIX) and not each.tool


def scripted(written: Pass) -> Pass:
    """The pass that runs a step. Raises UserError."""
    name, options = written.name, options_of(written)
    for word in (*options, *options.values()):
        if not re.fullmatch(r"[\w,]+", word, re.ASCII):
            raise UserError(f"the step {written.text!r} may hold only numbers and plain words")
    if name.startswith(PATTERNS):
        lines = _patterns(name, options)
    elif step := STEPS.get(name.removeprefix(PREFIX)):
        lines = _on_ops(name, step, options)
    else:
        known = ", ".join([*(PREFIX + each for each in STEPS), f"{PATTERNS}NAME"])
        raise UserError(f"there is no transform step {name}; there are {known}")
    body = textwrap.indent("\n".join(lines), "    ") + "\n"
    entry = f"{name.rpartition('.')[2]}-{zlib.crc32(body.encode()):08x}"
    return transform_script(entry, body)._replace(name=name)
