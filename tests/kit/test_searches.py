import pytest

from difftest.engine.backend import BatchError, Fault
from difftest.kit.batches import Stopped, compile_batch, in_groups, place_of_line
from difftest.kit.stages import Stage, first_bad, run_stages

CRASH = Fault("crash", "bad")


@pytest.mark.parametrize("bisect", [False, True])
def test_the_first_bad_stage_is_found_wherever_it_stands(bisect):
    for count in range(1, 12):
        for bad in range(count):
            found = first_bad(count, bad.__ge__, bisect=bisect)
            assert found == slice(bad, bad + 1)


@pytest.mark.parametrize("bisect", [False, True])
def test_stages_that_cannot_be_judged_share_the_blame(bisect):
    answers = [True, True, True, None, None, False, False]
    assert first_bad(7, answers.__getitem__, bisect=bisect) == slice(2, 5)


def test_in_order_it_finds_a_fault_that_a_later_stage_hides():
    assert first_bad(6, [True, False, True, True, True, True].__getitem__) == slice(0, 1)


def test_bisection_asks_few_questions():
    asked = []
    first_bad(1024, lambda kept: asked.append(kept) or kept < 700, bisect=True)
    assert len(asked) == 10


def compiler(suspects, compiles):
    def together(texts):
        compiles.append(list(texts))
        return Stopped(CRASH, suspects(texts)) if "bad" in texts else [t.upper() for t in texts]

    return together


def test_a_suspect_goes_alone_and_the_rest_together():
    compiles = []
    together = compiler(lambda texts: [texts.index("bad")], compiles)
    assert compile_batch(["a", "bad", "c", "d"], together) == ["A", CRASH, "C", "D"]
    assert compiles[1:] == [["bad"], ["a", "c", "d"]]


@pytest.mark.parametrize("suspects", [[], [0]])
def test_with_no_guilty_suspect_the_batch_is_left_to_the_engine(suspects):
    with pytest.raises(BatchError):
        compile_batch(["a", "bad"], compiler(lambda _: suspects, []))


def test_with_halves_only_a_batch_whose_programs_pass_alone_is_left_to_the_engine():
    together = compiler(lambda _: [], [])
    assert compile_batch(["a", "b", "bad"], together, halves=True) == ["A", "B", CRASH]
    with pytest.raises(BatchError):
        compile_batch(["a", "b"], lambda texts: Stopped(CRASH) if texts[1:] else texts, halves=True)


def test_a_program_that_failed_meets_no_later_stage():
    compiles = []
    stages = [Stage(name, compiler(lambda _: [0], compiles)) for name in ("first", "second")]
    assert run_stages(stages, ["bad", "b"]) == [CRASH, "B"]
    assert compiles[-1] == ["B"]


def test_only_equal_keys_go_together_and_the_order_stays():
    joined = in_groups(
        "abcd", [1, 2, 1, 3], lambda key, some: [f"{key}{''.join(some)}"] * len(some)
    )
    assert joined == ["1ac", "2b", "1ac", "3d"]


def test_a_line_belongs_to_one_text():
    texts = ["1\n2\n", "3\n", "4\n5\n"]
    assert [place_of_line(texts, line) for line in range(1, 7)] == [0, 0, 1, 2, 2, 2]
