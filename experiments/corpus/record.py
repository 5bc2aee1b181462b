#!/usr/bin/env python3
"""Measures the programs of programs.toml at growing sizes, for the replay's curves/corpus.json.

Usage: record.py [NAME...]    Without names it records them all. Use an otherwise idle core.
"""

import json
import math
import re
import signal
import subprocess
import sys
import tempfile
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path
from statistics import median, stdev
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
CURVES = HERE.parent / "replay/curves/corpus.json"

ENOUGH_SECONDS = 1.3  # The run that first passes this takes about 1.5 s.
ENOUGH_BYTES = 1.5 * 2**30
KILL_SECONDS = 8
DATA_LIMIT_KIB = 3 * 2**20
ENVIRONMENT = {"PATH": f"/usr/bin:/bin:/usr/games:{HERE}", "LC_ALL": "C", "PYTHONHASHSEED": "1",
               "PERL_HASH_SEED": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Point(NamedTuple):
    n: int
    seconds: float
    bytes: int


@dataclass
class Program:
    name: str
    kind: str
    what: str
    packages: list[str]
    first: int
    command: str
    prepare: str = ""
    statuses: tuple[int, ...] = (0,)

    def run(self, n: int, scratch: Path) -> Point:
        """One run, which takes infinite time if it had to be killed."""
        folder = scratch / str(n)
        environment = ENVIRONMENT | {"n": str(n), "HOME": str(folder), "TMPDIR": str(folder)}
        if not folder.exists():
            folder.mkdir()
            subprocess.run(["sh", "-ec", self.prepare], cwd=folder, env=environment, check=True)
        # timeout kills the whole process group. GNU time takes the peak, because a process forked
        # from Python would start with Python's.
        start = time.perf_counter()
        done = subprocess.run(
            ["timeout", "--signal=KILL", str(KILL_SECONDS), "/usr/bin/time", "--format=\n%M",
             "sh", "-ec", f"ulimit -d {DATA_LIMIT_KIB}; {self.command}"],
            cwd=folder, env=environment, text=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        seconds = time.perf_counter() - start
        if done.returncode == -signal.SIGKILL:
            return Point(n, math.inf, 0)
        if done.returncode not in self.statuses:
            sys.exit(f"{self.name} ended with status {done.returncode} at n = {n}:\n{done.stderr}")
        return Point(n, seconds, int(done.stderr.split()[-1]) * 1024)


def next_size(points: list[Point]) -> int:
    """1.35 times the last while start-up dominates, then what should take 1.25 times as long."""
    last = points[-1]
    factor = 1.35
    if cheaper := [point for point in points if point.seconds < last.seconds / 2]:
        exponent = math.log(last.seconds / cheaper[-1].seconds) / math.log(last.n / cheaper[-1].n)
        factor = 1.25 ** (1 / max(1, exponent))
    return max(last.n + 1, round(last.n * factor))


def climb(program: Program, scratch: Path) -> list[Point]:
    points = [program.run(program.first, scratch)]
    while (last := points[-1]).seconds < ENOUGH_SECONDS and last.bytes < ENOUGH_BYTES:
        point = program.run(next_size(points), scratch)
        # A long step can leap over the whole rise of a steep curve.
        while point.seconds > 2.5 * last.seconds and point.n > last.n + 1:
            point = program.run((last.n + point.n) // 2, scratch)
        points.append(point)
    return [point for point in points if math.isfinite(point.seconds)]


def noise(sizes: list[tuple[Point, ...]]) -> float:
    """The standard deviation of log(seconds) between runs, from the ten dearest sizes."""
    deviations = [stdev(math.log(run.seconds) for run in runs) for runs in sizes[-10:]]
    # The median deviation of three normal samples is sqrt(ln 2) times the true one.
    return median(deviations) / math.sqrt(math.log(2))


def record(program: Program) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as scratch:
        first = climb(program, Path(scratch))
        again = [[program.run(point.n, Path(scratch)) for point in first] for _ in range(2)]
    sizes = [runs for runs in zip(first, *again) if all(math.isfinite(run.seconds) for run in runs)]
    points = [{"n": runs[0].n, "seconds": round(median(run.seconds for run in runs), 6),
               "bytes": median(run.bytes for run in runs)} for runs in sizes]
    print(f"{program.name}: {len(points)} points, up to {points[-1]}", flush=True)
    package = program.packages[0]
    version = re.sub(r"^\d+:|[-+~].*", "", query(package, "Version"))
    return {"name": program.name, "kind": program.kind,
            "what": f"{package} {version}: {program.what}",
            "noise": round(noise(sizes), 4), "points": points}


def query(package: str, field: str) -> str:
    return subprocess.run(["dpkg-query", "-W", "-f", f"${{{field}}}", package],
                          capture_output=True, text=True).stdout


def install(packages: set[str]) -> None:
    subprocess.run([HERE / "../../scripts/install-dependencies", "--", *sorted(packages)], check=True)


def programs() -> dict[str, Program]:
    entries = tomllib.loads((HERE / "programs.toml").read_text())
    return {name: Program(name, **entry) for name, entry in entries.items()}


def main() -> None:
    entries = programs()
    names = sys.argv[1:] or list(entries)
    if unknown := [name for name in names if name not in entries]:
        sys.exit(f"Not in programs.toml: {' '.join(unknown)}\n\n{__doc__}")
    chosen = [entries[name] for name in names]
    install({"time", "mawk"}.union(*(program.packages for program in chosen)))

    curves = {c["name"]: c for c in json.loads(CURVES.read_text())} if CURVES.exists() else {}
    for program in chosen:
        curves[program.name] = record(program)
        lines = [json.dumps(curves[name], separators=(",", ":")) for name in entries if name in curves]
        CURVES.write_text("[\n" + ",\n".join(lines) + "\n]\n")


if __name__ == "__main__":
    main()
