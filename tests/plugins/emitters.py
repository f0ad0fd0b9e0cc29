"""The real compilers, given source in which every xor has become an or."""

from difftest_backends.llvm import LlvmBackend
from difftest_backends.opencl import OpenclBackend
from tests.plugins.faults import is_broken


class BadLlvm(LlvmBackend):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.label, self.resolved = f"bad-{self.label}", f"bad-{self.resolved}"

    def translate(self, subject, options):
        text = super().translate(subject, options)
        return text.replace("= xor ", "= or ") if is_broken() else text


class BadOpencl(OpenclBackend):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.label, self.resolved = f"bad-{self.label}", f"bad-{self.resolved}"

    def translate(self, subject, options):
        steps = super().translate(subject, options)
        return tuple(map(self.spoil, steps)) if is_broken() else steps

    @staticmethod
    def spoil(step):
        body = step.function.body.replace(" ^ ", " | ")
        return step._replace(function=step.function._replace(body=body))
