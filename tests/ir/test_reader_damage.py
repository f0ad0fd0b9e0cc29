"""Damaged text is read, or refused with a place inside it. Nothing else is raised."""

import re
import subprocess
from pathlib import Path
from random import Random

import pytest

from difftest.corpus.casefile import load_cases
from difftest.errors import InputError
from difftest.ir.edit import assemble
from difftest.ir.printer import format_program
from difftest.ir.reader import read_file, read_program

TESTS = Path(__file__).parents[1]
PIECE = re.compile(r"[%#@!]?[A-Za-z_][\w.]*|%?\d+|\s+|.")
STRANGERS = [*'()[]{}<>,:="?-#%\0\n\u00e9', "-1", "0", "99", "9" * 30, "1.5", "0x", "[]", "i0"]


def damage(text, random):
    pieces = PIECE.findall(text)
    for _ in range(random.choice([1, 1, 1, 2, 4])):
        at = random.randrange(len(pieces))
        alike = [piece for piece in pieces if piece[:1].isdigit() == pieces[at][:1].isdigit()]
        pieces[at] = random.choice(
            [
                "",
                pieces[at] * 2,
                random.choice(STRANGERS),
                random.choice(alike),
                random.choice(alike),
            ]
        )
    text = "".join(pieces)
    return text[: random.randrange(len(text) + 1)] if random.random() < 0.03 else text


def assert_clean(error, text):
    lines = text.split("\n")
    assert 1 <= error.line <= len(lines), text
    assert 1 <= error.column <= len(lines[error.line - 1]) + 1, text
    assert error.cause.isprintable(), text


def one_program_for_each_op():
    program = read_program(read_file(TESTS / "data/every_op.mlir"))
    for op in program.ops:
        small = assemble(program.arguments, program.ops, op.results)
        used = {operand for kept in small.ops for operand in kept.operands}
        arguments = [argument for argument in small.arguments if argument in used]
        yield format_program(assemble(arguments, small.ops, small.results))


def assert_read_or_refused(texts, seed, rounds=3000):
    random, read = Random(seed), 0
    for _ in range(rounds):
        text = damage(random.choice(texts), random)
        try:
            program = read_program(text)
        except InputError as error:
            assert_clean(error, text)
        else:
            read += 1
            assert read_program(format_program(program)) == program, text
    assert 0 < read < rounds


def test_custom_forms():
    assert_read_or_refused(list(one_program_for_each_op()), seed=1)


def test_regions_callees_and_memory():
    assert_read_or_refused([read_file(TESTS / "data/control_ops.mlir")], seed=5, rounds=300)


def test_a_bug_report():
    assert_read_or_refused([read_file(TESTS / "data/bug_report.mlir")], seed=2, rounds=400)


@pytest.mark.needs("mlir")
def test_generic_forms():
    command = ["mlir-opt-22", "--split-input-file", "--mlir-print-op-generic"]
    texts = "// -----\n".join(one_program_for_each_op())
    printed = subprocess.check_output(command, input=texts, text=True)
    assert_read_or_refused(printed.split("// -----\n"), seed=3)


def test_case_files(tmp_path):
    texts = [read_file(path) for path in sorted(TESTS.parent.glob("corpora/conformance/*.mlir"))]
    texts = [text for text in texts if len(text) < 2000]
    random, path, read = Random(4), tmp_path / "case.mlir", 0
    for _ in range(600):
        text = damage(random.choice(texts), random)
        path.write_text(text, encoding="utf-8")
        try:
            read += all(loaded.case.sets for loaded in load_cases(path))
        except InputError as error:
            assert_clean(error, text)
    assert 0 < read < 600
