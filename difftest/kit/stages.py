"""A compiler as a list of stages, and the search for the first that goes wrong."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from difftest.engine.backend import Fault
from difftest.kit.batches import Stopped, compile_batch

Text = str | Fault
"""A program's text, or why there is none."""


class Stage(NamedTuple):
    """Takes text and gives text, such as `mlir-opt --cse`. A toolchain makes it."""

    name: str
    """For blame."""
    together: Callable[[Sequence[str]], Sequence[Text] | Stopped]
    """Runs it on a batch of programs. It is pickled for the worker."""

    def run(self, texts: Sequence[Text]) -> list[Text]:
        """What has failed already stays as it is. Raises BatchError."""
        alive = [text for text in texts if isinstance(text, str)]
        results = iter(compile_batch(alive, self.together))
        return [next(results) if isinstance(text, str) else text for text in texts]


def run_stages(stages: Sequence[Stage], texts: Sequence[Text]) -> list[Text]:
    for stage in stages:
        texts = stage.run(texts)
    return list(texts)


def first_bad(count: int, is_right: Callable[[int], bool | None], *, bisect: bool = False) -> slice:
    """Of `count` stages that end wrong from a right start: those where it first goes wrong.

    `is_right(n)` judges the program after the first n, and gives None if it cannot, as for IR that
    nothing runs. The slice holds one stage, or more if those between could not be judged.

    A later stage can hide a fault, so the stages are asked in order. `bisect` is for long lists,
    and may then find a later change from right to wrong.
    """
    right, wrong, untried = 0, count, list(range(1, count))
    while untried:
        kept = untried.pop(len(untried) // 2 if bisect else 0)
        if (answer := is_right(kept)) is not None:
            right, wrong = (kept, wrong) if answer else (right, kept)
            untried = [each for each in untried if right < each < wrong]
    return slice(right, wrong)
