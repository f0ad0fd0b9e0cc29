"""The real compilers, with a fault put in: most turn every xor into an or."""

import os
import re
import time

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


class WideCrash(OpenclBackend):
    """A driver that cannot build source with a vector of 512 bits or more."""

    NAME, WIDE = "wide-crash", re.compile(r"(int16|long8|long16)\b")

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.label = self.label.replace("opencl", self.NAME)
        self.resolved = self.resolved.replace("opencl", self.NAME)

    def run(self, jobs):
        if is_broken() and any(self.WIDE.search(repr(job.code)) for job in jobs):
            self.fail()
        return super().run(jobs)

    def fail(self):
        os.abort()


class WideHang(WideCrash):
    NAME = "wide-hang"

    def fail(self):
        time.sleep(600)
