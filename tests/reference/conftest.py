import pytest

from difftest.corpus.runline import from_json, to_json
from difftest.ir.case import Group
from difftest.ir.reader import read_program
from difftest.reference.evaluate import evaluate


def _run(parameters, body, returns, *arguments):
    """The value of `%r`, or why it is undefined."""
    program = read_program(
        f"func.func @f({parameters}) -> {returns} {{ {body} return %r : {returns} }}"
    )
    pairs = zip(arguments, program.arguments, strict=True)
    evaluation = evaluate(program, Group(1, tuple(from_json(a, v.type)[None] for a, v in pairs)))
    if evaluation.undefined:
        op, cause = evaluation.undefined[0]
        return f"{program.op_at(op).kind.name}: {cause}"
    return to_json(evaluation.results.values[0][0], program.results[0].type)


@pytest.fixture
def run():
    return _run
