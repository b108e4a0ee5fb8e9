#!/usr/bin/env python3
"""Builds a source tree on a Dask cluster.

The workers cook shards of it into a shared cache, and a last `kiln build` here gathers them. Each worker must see the
sources and the cache at the same place, and have the same kiln. What follows `--` goes to every `kiln build`.
"""

import argparse
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, TypedDict

from distributed import Client, Future, get_worker, wait
from distributed.client import FutureCancelledError

SHARDS_A_WORKER = 8
WRONG_CALL = 2


class ShardResult(TypedDict):
    """Plain data, since the workers do not have this file."""

    built: int
    cached: int
    failed: int
    fingerprint: str
    cache_troubles: list[str]


@dataclass(frozen=True)
class Build:
    """What the shards and the gathering have in common."""

    kiln: str
    source: str
    cache: str
    flags: list[str]

    def command(self, output: str, *more: str) -> list[str]:
        return [self.kiln, "build", self.source, "-o", output, "--cache", self.cache, *self.flags, *more]


def run_for_report(command: list[str], report: Path) -> dict[str, Any]:
    """Runs kiln. An asset that fails is no failure here: the gathering reports it."""
    done = subprocess.run([*command, "--report", str(report)], capture_output=True, check=False)
    if done.returncode not in (0, 1) or not report.exists():
        raise RuntimeError(f"kiln ended with status {done.returncode}: {done.stderr.decode(errors='replace').strip()}")
    result: dict[str, Any] = json.loads(report.read_bytes())
    return result


def cook_shard(build: Build, number: int, count: int, jobs: int) -> ShardResult:
    """Runs on a worker. Its outputs are thrown away: what counts is what it adds to the cache."""
    # Dask clears a worker's folder if the worker dies.
    with tempfile.TemporaryDirectory(prefix="kiln-", dir=get_worker().local_directory) as folder:
        command = build.command(f"{folder}/out", "--shard", f"{number}/{count}")
        if not any(flag.startswith(("-j", "--jobs")) for flag in build.flags):
            command += ["--jobs", str(jobs)]
        report = run_for_report(command, Path(folder, "report.json"))
    return {
        "built": report["built"],
        "cached": report["cached"],
        "failed": report["failed"],
        "fingerprint": report["fingerprint"],
        "cache_troubles": [one["message"] for one in report["diagnostics"] if one["code"] == "cache"],
    }


def say(message: str) -> None:
    print(f"kiln-farm: {message}", file=sys.stderr, flush=True)


def as_finished(client: Client, futures: Iterable[Future[ShardResult]], patience: int) -> Iterator[Future[ShardResult]]:
    """Yields each as it ends. Raises TimeoutError once the cluster has had no worker for `patience` seconds."""
    pending = set(futures)
    had_worker = time.monotonic()
    while pending:
        with contextlib.suppress(TimeoutError, FutureCancelledError):
            wait(pending, timeout=1, return_when="FIRST_COMPLETED")
        finished = {future for future in pending if future.done()}
        pending -= finished
        yield from finished
        if finished or client.nthreads():
            had_worker = time.monotonic()
        elif time.monotonic() - had_worker > patience:
            raise TimeoutError(f"it has had no worker for {patience} s")


def fill_cache(client: Client, build: Build, count: int, options: argparse.Namespace, fingerprint: str) -> None:
    """Dask runs a dead worker's shards again elsewhere. One that fails for good is left to the gathering."""
    shards: dict[Future[ShardResult], int] = {
        client.submit(cook_shard, build, number, count, options.jobs, pure=False, retries=2): number
        for number in range(1, count + 1)
    }
    for done, future in enumerate(as_finished(client, shards, options.timeout), 1):
        shard = f"[{done}/{count}] shard {shards[future]}"
        try:
            result = future.result()
        except Exception as error:  # noqa: BLE001 - a task can fail with anything
            say(f"{shard} failed, and will be cooked here: {error}")
            continue
        say(f"{shard}: {result['built']} built, {result['cached']} cached, {result['failed']} failed")
        for trouble in result["cache_troubles"]:
            say(f"warning: {trouble}")
        if result["fingerprint"] != fingerprint:
            say("warning: its worker has another kiln than this machine, so its work cannot be used here")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="kiln-farm", description=__doc__)
    parser.add_argument("source", metavar="SRC", help="the source folder")
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="the folder to gather into")
    parser.add_argument("--cache", required=True, metavar="DIR|URL", help="the shared cache")
    parser.add_argument("--scheduler", required=True, metavar="ADDRESS", help="as in tcp://host:8786")
    parser.add_argument("--shards", type=positive, metavar="N", help=f"({SHARDS_A_WORKER} for each worker thread)")
    parser.add_argument("--jobs", type=positive, default=1, metavar="N", help="assets that a shard cooks at once (1)")
    parser.add_argument("--timeout", type=positive, default=60, metavar="SECONDS", help="to wait with no worker (60)")
    parser.add_argument("--kiln", default="kiln", metavar="PROGRAM", help="kiln, here and on the workers (on PATH)")
    parser.add_argument(
        "--gather",
        action="append",
        default=[],
        metavar="FLAG",
        help="for the last build only, as in --gather=--explain",
    )
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options = parser.parse_args(arguments[:split])
    options.flags = arguments[split + 1 :]
    return options


def with_absolute_paths(flags: list[str]) -> list[str]:
    """A worker runs in a folder of its own."""
    option = "--texture-path"
    words = [word for flag in flags for word in (flag.split("=", 1) if flag.startswith(option + "=") else [flag])]
    return [os.path.abspath(word) if before == option else word for before, word in pairwise(["", *words])]


def main(arguments: list[str]) -> int:
    options = parse(arguments)
    build = Build(
        kiln=os.path.abspath(options.kiln) if os.sep in options.kiln else options.kiln,
        source=os.path.abspath(options.source),
        cache=options.cache if "://" in options.cache else os.path.abspath(options.cache),
        flags=with_absolute_paths(options.flags),
    )
    output = os.path.abspath(options.output)
    try:
        # A wrong flag is found once, here, and an up-to-date output needs no cluster.
        with tempfile.TemporaryDirectory() as folder:
            plan = run_for_report(build.command(output, "--dry-run", "--shard", "1/1"), Path(folder, "report.json"))
            # On no sources, so that it is quick; any reports that it writes are replaced later.
            trial = replace(build, source=folder).command(f"{folder}/out", *options.gather, "--dry-run")
            if (done := subprocess.run(trial, capture_output=True, check=False)).returncode == WRONG_CALL:
                raise RuntimeError(done.stderr.decode(errors="replace").strip())
    except (OSError, RuntimeError) as error:
        say(f"error: {error}")
        return WRONG_CALL
    if plan["built"] > 0:
        try:
            with Client(options.scheduler, timeout=options.timeout) as client:
                client.wait_for_workers(1, timeout=options.timeout)
                count = options.shards or min(plan["built"], SHARDS_A_WORKER * sum(client.nthreads().values()))
                fill_cache(client, build, max(count, 1), options, plan["fingerprint"])
        except (OSError, ValueError) as error:
            say(f"warning: the cluster cannot be used, so what is left is cooked here: {error}")
    return subprocess.run(build.command(output, *options.gather), check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
