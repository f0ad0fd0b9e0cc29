"""A compiler of three passes, of which `fold` gets `arith.xori` wrong."""

from difftest import rewrite
from difftest.engine.backend import Blame, Draw
from difftest_backends.interp import InterpBackend
from tests.plugins.faults import xor_as_or

PASSES = ("cse", "fold", "dce")


class Explorer(InterpBackend):
    """`drawn:explore` tries each program in two lists, and `drawn:passes=A+B` in that one."""

    default_pipelines = ("bytes",)

    def __init__(self, passes, label):
        self.passes, self.label, self.explores = passes or [], label, passes is None
        self.resolved = label if self.explores else f"drawn:passes={'+'.join(passes)}"

    @classmethod
    def open(cls, options, settings):
        if "explore" in options:
            return [cls(None, f"drawn:{','.join(options)}")]
        passes = options.get("passes", "cse")
        return [cls(passes.split("+"), f"drawn:passes={passes}")]

    def explore(self, programs, random):
        if self.label.endswith("broken"):
            raise KeyError("no such pass")
        lists = random.sample(PASSES, 3), random.sample(("cse", "dce"), 2)
        return [Draw(Explorer(each, self.label), range(len(programs)), each) for each in lists]

    def simpler(self):
        for dropped in self.passes:
            yield Explorer([name for name in self.passes if name != dropped], self.label)

    def translate(self, subject, options):
        return rewrite(subject, xor_as_or) if "fold" in self.passes else subject

    def blame(self, evidence):
        return Blame("fold")
