"""The farm driver, on a real scheduler and two real workers on the loopback address."""

import json
import math
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client

KILN = os.environ["KILN_PROGRAM"]
DRIVER = Path(__file__).parents[3] / "tools/farm/kiln_farm.py"
SOURCES = 24


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def write_art(folder):
    folder.mkdir()
    side = 24
    for number in range(SOURCES):
        lines = [f"v {x} {math.sin(x * y + number)} {y}" for y in range(side) for x in range(side)]
        corners = [y * side + x + 1 for y in range(side - 1) for x in range(side - 1)]
        lines += [f"f {at} {at + side} {at + side + 1} {at + 1}" for at in corners]
        (folder / f"hill{number}.obj").write_text("\n".join(lines) + "\n")


def outputs(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def farm(folder, scheduler, *more, kiln=KILN):
    command = [sys.executable, DRIVER, "art", "-o", "out", "--cache", "cache", "--scheduler", scheduler, "--kiln", kiln]
    return subprocess.Popen([*command, *more], cwd=folder, stderr=subprocess.PIPE, text=True)


@pytest.fixture
def cluster(tmp_path):
    """Gives the scheduler's address and the two workers' processes, each the leader of a group of its own."""
    started = []

    def start(module, *arguments):
        command = [sys.executable, "-m", module, "--host", "127.0.0.1", "--no-dashboard", *arguments]
        command += ["--dashboard-address", "127.0.0.1:0"]
        started.append(subprocess.Popen(command, cwd=tmp_path, start_new_session=True))
        return started[-1]

    try:
        details = tmp_path / "scheduler.json"
        start("distributed.cli.dask_scheduler", "--port", "0", "--scheduler-file", details)
        wait_for(lambda: details.exists() and details.read_text().endswith("}"))
        address = json.loads(details.read_text())["address"]
        worker = ["distributed.cli.dask_worker", address, "--no-nanny", "--nthreads=1", "--local-directory", tmp_path]
        workers = [start(*worker), start(*worker)]
        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers
    finally:
        for process in started:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def test_a_worker_killed_in_a_shard_changes_no_byte(tmp_path, cluster):
    address, workers = cluster
    write_art(tmp_path / "art")
    subprocess.run([KILN, "build", "art", "-o", "local", "--lods", "3"], cwd=tmp_path, check=True)
    # The first worker finishes one shard and stays in its second, so that it is sure to die with work in hand.
    wrapper = tmp_path / "kiln.sh"
    wrapper.write_text(
        f"""#!/bin/sh
cd '{tmp_path}'
if [ $PPID = {workers[0].pid} ]; then
    if [ -e first ]; then touch second; sleep 300; fi
    touch first
elif [ $PPID = {workers[1].pid} ]; then
    until [ -e second ]; do sleep 0.05; done
fi
exec '{KILN}' "$@"
"""
    )
    wrapper.chmod(0o755)
    flags = ["--shards", "8", "--gather=--report=report.json", "--", "--lods", "3"]
    driver = farm(tmp_path, address, *flags, kiln=wrapper)
    wait_for((tmp_path / "second").exists)
    os.killpg(workers[0].pid, signal.SIGKILL)
    said = driver.communicate(timeout=240)[1]

    assert driver.returncode == 0, said
    assert "[8/8]" in said
    assert "warning" not in said
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["built"], report["cached"]) == (0, SOURCES)
    assert outputs(tmp_path / "out") == outputs(tmp_path / "local")


def test_the_rest_is_cooked_here_once_no_worker_is_left(tmp_path, cluster):
    address, workers = cluster
    write_art(tmp_path / "art")
    wrapper = tmp_path / "kiln.sh"
    wrapper.write_text(
        f"""#!/bin/sh
if [ $PPID = {workers[0].pid} ] || [ $PPID = {workers[1].pid} ]; then touch '{tmp_path}/started'; sleep 300; fi
exec '{KILN}' "$@"
"""
    )
    wrapper.chmod(0o755)
    driver = farm(tmp_path, address, "--timeout", "5", kiln=wrapper)
    wait_for((tmp_path / "started").exists)
    for worker in workers:
        os.killpg(worker.pid, signal.SIGKILL)
    said = driver.communicate(timeout=120)[1]

    assert driver.returncode == 0, said
    assert "no worker for 5 s" in said
    assert len(list((tmp_path / "out").glob("*.kmodel"))) == SOURCES


def test_a_wrong_flag_is_refused_before_the_cluster_is_called(tmp_path):
    write_art(tmp_path / "art")
    driver = farm(tmp_path, "tcp://127.0.0.1:0", "--", "--lods", "none")
    said = driver.communicate(timeout=120)[1]
    assert driver.returncode == 2
    assert "--lods" in said
