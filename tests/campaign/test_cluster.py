import json
from pathlib import Path

import pytest

from tests.plugins.bench import small, wait_for

LOOPBACK = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"


@pytest.mark.needs("cluster")
def test_a_worker_killed_midway_loses_no_program_and_no_finding(bench):
    campaign = f"{small()} -b recorder:gate -b mock:wrong -p bytes --programs 24 --batch 4"
    campaign += f" --seeds {bench.write('seed.mlir')}"
    contact, gate = bench.state / "scheduler.json", bench.state / "gate"
    with (bench.state / "dask.log").open("w") as log:
        bench.start(f"scheduler {LOOPBACK} --port 0 --scheduler-file {contact}", "dask", log)
        wait_for(lambda: contact.exists() and contact.read_text().endswith("}"), "the scheduler")
        address = json.loads(contact.read_text())["address"]
        assert address.startswith("tcp://127.0.0.1:")
        worker = f"worker {address} {LOOPBACK} --no-nanny --nthreads 1 --memory-limit 0"
        workers = [bench.start(worker, "dask", log) for _ in range(2)]

    client = bench.start(f"fuzz {campaign} --scheduler {address} --json out.json")
    wait_for(lambda: len(list(bench.state.glob("runner-*"))) == 2, "a batch on each worker")
    workers[0].kill()
    gate.touch()
    output, _ = client.communicate(timeout=180)
    assert client.returncode == 1, output

    remote = json.loads(Path("out.json").read_text())
    local = bench.fuzz(f"{campaign} --corpus local").json
    assert (remote["programs"], remote["errors"], remote["pending"]) == (24, [], [])
    assert remote["cells"] == local["cells"]
    assert remote["coverage"] == local["coverage"]
    assert remote["seeds"]["mutants"] == local["seeds"]["mutants"] > 0
    (finding,) = remote["findings"]
    assert finding["hits"] == local["findings"][0]["hits"] > 1
    assert Path(finding["path"]).is_file()
