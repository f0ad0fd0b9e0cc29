"""The commands that take a function through MLIR, and their variants."""

import re
import shlex
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from difftest_backends.mlir.boundary import Boundary
from difftest_backends.mlir.export.transforms import plain_script
from difftest_backends.mlir.packed import Packed, in_bytes, is_packed
from difftest_backends.mlir.pipeline import CANONICALIZE, Pass, parse_passes
from difftest_backends.mlir.toolchain import MlirToolchain

SOURCE = "input.mlir"
_ONE_PASS = re.compile(r"(?:func\.func\()?([\w-]+)(?:\{(.*)\})?\)?", re.DOTALL)
_TYPE = r"(?:vector|tensor|memref)<(?:[^<>]|<[^<>]*>)*>|\bindex\b|\b[if]\d+\b"
_OFFSETS = range(8)
_STATEMENT = re.compile(r"^  (?!return)[^ }^].*\n(?:  [ }^].*\n)*", re.MULTILINE)
GENERALIZE = parse_passes("linalg-generalize-named-ops")
RUN_TIME_CHECKS = parse_passes("lower-affine,generate-runtime-verification")
"""With these an access out of bounds, or a bad step, aborts the run."""


def unwrapped(text: str) -> str:
    """Without the `module` that `mlir-opt` prints around the functions."""
    inner = re.fullmatch(r"((?:#.*\n)*)module \{\n((?s:.*))\n\}\s*", text)
    return f"{inner[1]}{textwrap.dedent(inner[2])}\n" if inner else text


@cache
def reprinted(tools: MlirToolchain, text: str) -> str:
    """With the names that `mlir-opt` gives to values, which are those that its users know."""
    text = unwrapped(tools.respell(text))
    if text.count("bufferization.to_tensor") == 1:
        # It is true of the only one, and the usual way to bufferise takes no other.
        text = re.sub(r"(bufferization\.to_tensor \S+) :", r"\1 restrict :", text)
    done = tools.run("mlir-opt", tools.plugin_flags, text)
    return text if done.status else re.sub(r"(?m) +$", "", unwrapped(done.text))


def as_flags(passes: Sequence[Pass]) -> list[str] | None:
    """As people write them, if each pass is one."""
    texts = dict.fromkeys(load for each in passes for load in each.preloads)
    found = [_ONE_PASS.fullmatch(text) for text in (*texts, *(each.text for each in passes))]
    if any(each.tool for each in passes) or not all(found):
        return None
    return [f"--{x[1]}{f'={shlex.quote(x[2])}' if x[2] else ''}" for x in found if x]


def on_file(commands: Sequence[str], file: str) -> str:
    """As one line of shell."""
    first, *others = commands
    start = first.replace("mlir-opt", f"mlir-opt {file}", 1)
    return " | ".join([start if first.startswith("mlir-opt") else f"{first} < {file}", *others])


def usual_lowering(text: str, done: Sequence[Pass] = ()) -> tuple[Pass, ...]:
    """The few passes with which MLIR's own tests run such a module, less those `done`."""
    needs = {
        "convert-elementwise-to-linalg": r"= (arith|math)\.(?!constant).*tensor<",
        "one-shot-bufferize{bufferize-function-boundaries}": "tensor<",
        "convert-vector-to-scf,convert-vector-to-llvm{vector-contract-lowering=outerproduct}": (
            r"vector\.contract .*kind<(?!add)"
        ),
        "test-lower-to-llvm": "",
    }
    passes = parse_passes(",".join(x for x, sign in needs.items() if re.search(sign, text)))
    return tuple(x for x in passes if x.name not in {each.name for each in done})


def without_index(text: str) -> str:
    return re.sub(r"(?<![a-wyz_.])index\b", "i64", text)


class Recipe(NamedTuple):
    tools: MlirToolchain
    text: str
    passes: Sequence[Pass]
    boundary: Boundary
    short: bool = True
    """Whether the passes are flags, where they can be, and not a `--pass-pipeline`."""
    joint: bool = False
    """Whether the caller goes through the passes too, as it must if they change the signature."""
    checks: Sequence[Pass] = ()
    """What makes a run show undefined behaviour. It comes before the lowering."""

    def commands(self) -> list[str]:
        """Each from standard input to standard output."""
        if self.short and (flags := as_flags(self.passes)) is not None:
            return [" ".join(["mlir-opt", *map(shlex.quote, self.tools.plugin_flags), *flags])]
        return self.tools.shell(self.passes, "mlir-opt")

    def command(self, file: str) -> str:
        """The one for the report."""
        return on_file(self.commands(), file)

    def script(self, name: str, step: str) -> list[str]:
        """Leaves the passes' output in `$work/after.mlir`."""
        lines, given, commands = [], name, self.commands()
        for number, command in enumerate(commands, 1):
            after = f'"$work/{"after" if number == len(commands) else number}.mlir"'
            lines.append(f"{step} {command} <{given} >{after}")
            given = after
        return lines

    def on(self, boundary: Boundary) -> "Recipe":
        return self._replace(text=reprinted(self.tools, boundary.text()), boundary=boundary)

    def one_sided(self) -> Iterator["Recipe"]:
        """Where narrow values are both loaded and stored, only the one or the other.

        Values are held zero-extended, so the inputs and the results stay as they are.
        """
        if isinstance(boundary := self.boundary, Packed):
            program = boundary.program
            if all(any(is_packed(v.type) for v in x) for x in (program.arguments, program.results)):
                for loads in (True, False):
                    yield self.on(replace(boundary, program=in_bytes(program, loads)))

    def with_plain_script(self) -> Iterator["Recipe"]:
        scripted = [each for each in self.passes if each.files]
        if len(scripted) == 1 and (plain := plain_script(scripted[0], self.text)):
            passes = [plain if each.files else each for each in self.passes]
            yield self._replace(passes=passes, short=True)

    def cuts(self) -> Iterator["Recipe"]:
        """For a function that is only compiled. Many are invalid, which the script finds out."""
        texts = (re.sub(r" \{alignment = [^{}]*\}", "", self.text), *_without_an_op(self.text))
        shorter = dict.fromkeys(map(_without_unused_arguments, texts))
        yield from (self._replace(text=text) for text in shorter if text != self.text)

    def without_pattern(self, pattern: str) -> Iterator[tuple[str, "Recipe"]]:
        """Its name is known without its namespace."""
        for name in (pattern, f"(anonymous namespace)::{pattern}") if pattern else ():
            lesser = CANONICALIZE._replace(text=f'canonicalize{{disable-patterns="{name}"}}')
            if list(self.passes) == [CANONICALIZE]:
                yield f"with the pattern `{pattern}` disabled", self._replace(passes=[lesser])

    def without_flags(self) -> Iterator[tuple[str, "Recipe"]]:
        """They only make promises, so the results stay as they are."""
        if (plain := re.sub(r" overflow<[^>]*>| exact\b", "", self.text)) != self.text:
            yield "without the flags in the input", self._replace(text=plain)

    def at_other_offsets(self) -> Iterator[tuple[str, "Recipe"]]:
        if isinstance(boundary := self.boundary, Packed):
            for offset in (each for each in _OFFSETS if each != boundary.offset):
                yield f"at offset {offset}", self.on(replace(boundary, offset=offset))

    def respelled(self) -> Iterator[tuple[str, "Recipe"]]:
        """One thing replaced throughout the text. Many are invalid."""
        text, changes = self.text, {}
        changes["with `i64` in place of `index`"] = without_index(text)
        changes["with static shapes"] = text.replace("?x", "4x")
        changes["with 1-D vectors in place of 0-D ones"] = re.sub(
            r"(?<=vector<)(?=[if])", "1x", text
        )
        changes["with a 0-D `tensor<i1>`"] = text.replace("tensor<1xi1>", "tensor<i1>")
        changes["without the leading unit dimension"] = re.sub(r"(?<=<)1x(?=\d)", "", text)
        for type_ in dict.fromkeys(re.findall(r"vector<[\dx]+[if]\d+>", text)):
            doubled = re.sub(r"\d+(?=x[if])", lambda size: str(2 * int(size[0])), type_)
            changes[f"with `{doubled}` in place of `{type_}`"] = text.replace(type_, doubled)
        lists = r"\[\d+(?:, \d+)*\]"
        for number in sorted(set(re.findall(r"\d+", " ".join(re.findall(lists, text)))) - {"0"}):
            to_one = partial(re.sub, rf"\b{number}\b", "1")
            changed = "".join(
                to_one(x) if x[:1] == "[" else x for x in re.split(f"({lists})", text)
            )
            changes[f"with 1 in place of the offset, size or stride {number}"] = changed
        yield from ((words, self._replace(text=x)) for words, x in changes.items() if x != text)


def _without_an_op(text: str) -> Iterator[str]:
    """The function ends with an earlier op, or an op goes, or its result becomes an argument."""
    statements = list(_STATEMENT.finditer(text))
    for op in reversed(statements):
        before, after = text[: op.start()], text[op.end() :]
        made, types = re.match(r"  (%\w+)(?::\d+)? = ", op[0]), re.findall(_TYPE, op[0])
        if not made or not re.search(rf"{made[1]}\b", after):
            yield before + after
        elif "constant" not in op[0] and types:
            if op is not statements[-1]:
                start = re.sub(r"(@\w+\(.*\)) -> .*", rf"\1 -> {types[-1]} {{", before, count=1)
                yield f"{start}{op[0]}  return {made[1]} : {types[-1]}\n}}\n"
            more = re.sub(r"(@\w+\()", rf"\1{made[1]}: {types[-1]}, ", before + after, count=1)
            # An argument's name may not be a number.
            named = re.sub(rf"{made[1]}\b", re.sub(r"%(?=\d)", "%v", made[1]), more)
            yield named.replace(", )", ")")


def _without_unused_arguments(text: str) -> str:
    for name, type_ in re.findall(rf"(%\w+): ({_TYPE})", text):
        if len(re.findall(rf"{name}\b", text)) == 1:
            argument = re.escape(f"{name}: {type_}")
            text = re.sub(rf"{argument}, |(?:, )?{argument}", "", text)
    return text
