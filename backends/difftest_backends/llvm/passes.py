"""The passes that `llvm:explore` draws. Each takes any valid IR, and must keep its meaning."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from difftest.kit.pass_lists import PassList, Step


class Pass(NamedTuple):
    name: str
    weight: float = 1
    parameters: tuple[str, ...] = ("",)
    """The choices for what stands in `<>`."""
    adaptor: str = ""
    """What runs a loop pass on each loop."""
    usual: bool = True
    """Whether the levels' own pipelines have it."""

    @property
    def spellings(self) -> list[str]:
        named = [f"{self.name}<{each}>" if each else self.name for each in self.parameters]
        return [f"{self.adaptor}({each})" if self.adaptor else each for each in named]


SCALARIZER = Pass(
    "scalarizer", 2, ("", "load-store", "load-store;min-bits=16", "min-bits=32"), usual=False
)
SLP = Pass("slp-vectorizer", 4)
LOOP_VECTORIZER = Pass("loop-vectorize", 2)
UNROLLER = Pass("loop-unroll", 2, ("", "O3", "runtime;partial"))
REDUCTION_EXPANDER = Pass("expand-reductions", usual=False)

ON_VALUES = (
    Pass("instcombine", 8),
    Pass("vector-combine", 8),
    Pass("aggressive-instcombine", 3),
    Pass("instsimplify", 2),
    Pass("correlated-propagation", 2),
    Pass("reassociate", 2),
    Pass("sccp", 2),
    Pass("bdce", 2),
    Pass("early-cse", 1, ("", "memssa")),
    Pass("gvn", 2),
    Pass("newgvn", 2, usual=False),
    Pass("constraint-elimination"),
    Pass("div-rem-pairs", 0.5),
    Pass("nary-reassociate", usual=False),
    Pass("slsr", usual=False),
    Pass("dse", 0.5),
    Pass("memcpyopt", 0.5),
    Pass("load-store-vectorizer", usual=False),
    Pass("separate-const-offset-from-gep", 0.5, usual=False),
    REDUCTION_EXPANDER,
    SCALARIZER,
    SLP,
)
ON_CONTROL_FLOW = (
    Pass("simplifycfg", 3, ("", "hoist-common-insts;sink-common-insts", "bonus-inst-threshold=8")),
    Pass("jump-threading"),
    Pass("gvn-hoist", usual=False),
    Pass("gvn-sink", usual=False),
    Pass("sink", 0.5, usual=False),
    Pass("irce", usual=False),
    Pass("loop-distribute", 0.5),
    Pass("loop-load-elim", 0.5),
    Pass("loop-versioning", 0.5, usual=False),
    Pass("indvars", 3, adaptor="loop"),
    Pass("loop-rotate", 2, adaptor="loop"),
    Pass("loop-idiom", adaptor="loop"),
    Pass("loop-deletion", adaptor="loop"),
    Pass("loop-instsimplify", 0.5, adaptor="loop"),
    Pass("loop-simplifycfg", 0.5, adaptor="loop"),
    Pass("loop-unroll-full", adaptor="loop"),
    Pass("loop-reduce", adaptor="loop", usual=False),
    Pass("loop-flatten", 0.5, adaptor="loop", usual=False),
    Pass("loop-bound-split", 0.5, adaptor="loop", usual=False),
    Pass("licm", adaptor="loop-mssa"),
    Pass("simple-loop-unswitch", 1, ("", "nontrivial"), "loop-mssa"),
    UNROLLER,
    LOOP_VECTORIZER,
)
ON_FUNCTIONS = (*ON_VALUES, *ON_CONTROL_FLOW)
FORCE_ATTRIBUTES = "forceattrs"
LEVELS = {f"default<O{level}>": level for level in (1, 2, 3)}
ON_MODULES = (*LEVELS, "default<Os>", "default<Oz>", FORCE_ATTRIBUTES)

_BY_SPELLING = {spelling: each for each in ON_FUNCTIONS for spelling in each.spellings}
SPELLINGS = (*ON_MODULES, *_BY_SPELLING)


def is_explored(step: Step) -> bool:
    return isinstance(step, str) and all(part in SPELLINGS for part in step.split(","))


def split(steps: PassList) -> list[Step]:
    """One pass an item. A step with anything that is not in the table stays whole."""
    parts = (str(step).split(",") if is_explored(step) else [step] for step in steps)
    return [each for part in parts for each in part]


def join(items: Iterable[Step]) -> PassList:
    """Neighbouring function passes share a step, and so their analyses."""
    steps: list[Step] = []
    is_open = False
    for item in items:
        if is_open and item in _BY_SPELLING:
            steps[-1] = f"{steps[-1]},{item}"
        else:
            steps.append(item)
        is_open = item in _BY_SPELLING
    return tuple(steps)


def names(item: Step) -> list[str]:
    """The passes that it may run, as blame names them."""
    if not isinstance(item, str):
        return [item.name]
    own = re.findall(r"(?:^|[,(])\s*([\w-]+)(?![\w(-])", item)
    if "default" not in own:
        return own
    return [*own, FORCE_ATTRIBUTES, *(each.name for each in ON_FUNCTIONS if each.usual)]


def plainer(item: Step) -> list[str]:
    """The pass without its parameters."""
    plain = _BY_SPELLING[item].spellings[0] if item in _BY_SPELLING else item
    return [str(plain)] * (plain != item)


def alone(name: str) -> str:
    """As `-passes=` takes a pass that blame named."""
    return next((each.spellings[0] for each in ON_FUNCTIONS if each.name == name), name)
