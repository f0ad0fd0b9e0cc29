from pathlib import Path

from difftest import assert_agree
from difftest.corpus.casefile import load_cases


def test_no_kernel_divides_the_most_negative_value_by_minus_one():
    """The case file's `expect` checks the reference, and `interp` reports the division."""
    (file,) = load_cases(Path(__file__).with_name("remainder_of_min.mlir"))
    assert_agree(file.case, backends="interp")
