"""A backend whose builds are folders, each with a file that says what is wrong with it."""

import json
from pathlib import Path

from difftest import BatchError, Fault, MissingBackendError, rewrite
from difftest.errors import MissingPassError
from difftest_backends.interp import InterpBackend

ASSERTION = "void select(): Assertion `lanes > 0' failed."


def build(folder, version="1.0", assertions="on", **wrong):
    """`xori="ori"` miscompiles that op, `xori="assert"` stops on it, and so does `all`."""
    Path(folder).mkdir(parents=True)
    about = {"versions": {"built": version, "assertions": assertions}, "wrong": wrong}
    Path(folder, "build.json").write_text(json.dumps(about))


class Built(InterpBackend):
    host_options = ("bin",)

    def __init__(self, folder, about):
        self.label, self.resolved, self.about = f"built:bin={folder}", "built", about

    @classmethod
    def open(cls, options, settings):
        folder = options.get("bin", "default")
        if not Path(folder, "build.json").exists():
            raise MissingBackendError(f"there is no build in {folder}")
        about = json.loads(Path(folder, "build.json").read_text())
        if "lacks" in about["wrong"]:
            raise MissingPassError("it lacks the pass")
        return [cls(folder, about)]

    def versions(self):
        return self.about["versions"]

    def _instead(self, op):
        wrong = self.about["wrong"]
        return wrong.get("all") or wrong.get(op.kind.name.removeprefix("arith."))

    def translate(self, subject, options):
        def miscompile(op, build):
            other = self._instead(op)
            return getattr(build, other)(*op.operands) if other not in (None, "assert") else None

        return rewrite(subject, miscompile)

    def run(self, jobs):
        def stops(job):
            return any(self._instead(op) == "assert" for k in job.code.kernels for op in k.ops)

        if "company" in self.about["wrong"] and len(jobs) > 8:
            raise BatchError(Fault("crash", "too many"))
        ran = super().run(jobs)
        return [
            Fault("crash", ASSERTION) if stops(j) else r for j, r in zip(jobs, ran, strict=True)
        ]
