"""Runs jobs that share their settings, as one build. Only workers import this."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from itertools import islice

from difftest.engine.backend import BatchError, Job, Launch, Outcome, Ran
from difftest_backends.opencl import driver, oclgrind
from difftest_backends.opencl.device import Device
from difftest_backends.opencl.plan import FORMS, Run
from difftest_backends.opencl.settings import Settings

Turn = Callable[[], AbstractContextManager[None]]
"""Waits until this worker may run kernels on the device."""


def run_together(
    jobs: Sequence[Job[Launch]], device: Device, settings: Settings, turn: Turn
) -> Sequence[Outcome]:
    form = FORMS[settings.form](call for job in jobs for call in job.code)
    connection = driver.lasting_connection(device)
    program = connection.build(form.source(), settings.flags)
    runs = [Run(job.code, launch) for job in jobs for launch in job.inputs]
    plan = form.plan(runs, settings.local, tight=False)
    kernels = connection.kernels(program, plan)
    with turn():
        connection.execute(kernels, plan)
    memories = iter(form.memories([run.launch for run in runs], plan.buffers))
    return [Ran(list(islice(memories, len(job.inputs)))) for job in jobs]


def run_checked(
    jobs: Sequence[Job[Launch]], device: Device, settings: Settings, turn: Turn
) -> Sequence[Outcome]:
    """One group of inputs at a time, so that each of Oclgrind's reports has an owner."""
    form = FORMS[settings.form](call for job in jobs for call in job.code)
    connection, log = driver.Connection(device), oclgrind.Log()
    program = connection.build(form.source(), settings.flags)

    def run(job: Job[Launch]) -> Outcome:
        memories = []
        for group, launch in enumerate(job.inputs):
            plan = form.plan([Run(job.code, launch)], settings.local, tight=True)
            try:
                with oclgrind.explaining_errors():
                    kernels = connection.kernels(program, plan)
            except BatchError as error:
                if settings.form == "switch":  # one kernel serves every job
                    raise
                return error.fault
            with turn():
                connection.execute(kernels, plan)
            if fault := log.fault(group):
                return fault
            memories += form.memories([launch], plan.buffers)
        return Ran(memories)

    return [run(job) for job in jobs]
