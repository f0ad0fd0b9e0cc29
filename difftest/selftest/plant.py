"""A planted fault is a variant of a real pass, under that pass's name."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from inspect import getdoc
from typing import Any, NamedTuple

from difftest.ir.builder import Builder
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op, Value
from difftest.passes.pipelines import PIPELINES, Pipeline, find_pass, find_pipeline
from difftest.passes.rewrite import IR, Pass, Rule, rewrite


class PlantedFault(NamedTuple):
    name: str
    summary: str
    real: Pass
    faulty: Pass

    def hosts(self) -> list[Pipeline]:
        """The named pipelines that hold the real pass."""
        return [p for p in map(find_pipeline, PIPELINES) if self.real in p.passes]

    def planted_in(self, host: Pipeline) -> Pipeline:
        passes = tuple(self.faulty if step is self.real else step for step in host.passes)
        return Pipeline(host.name, passes)


def variant(name: str, pass_name: str, source: object, run: Callable[[Any], IR]) -> PlantedFault:
    """`source` is the faulty code, whose docstring says what is wrong."""
    real = find_pass(pass_name)
    return PlantedFault(name, getdoc(source) or "", real, replace(real, run=run))


def instead_of(name: str, pass_name: str, run: Callable[[Any], IR]) -> PlantedFault:
    return variant(name, pass_name, run, run)


def ahead_of(name: str, pass_name: str, rule: Rule, *kinds: OpKind) -> PlantedFault:
    """The rule gets the first try at ops of these kinds, and the real pass does the rest."""

    def on_its_kinds(op: Op, build: Builder) -> Value | Sequence[Value] | None:
        return rule(op, build) if op.kind in kinds else None

    real = find_pass(pass_name)
    return variant(name, pass_name, rule, lambda ir: real.run(rewrite(ir, on_its_kinds, kinds)))
