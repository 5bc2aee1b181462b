#!/usr/bin/env python3
"""Searches with one Slurm worker and with four, and prints the time waited side by side.

Usage: waiting.py    From a cluster's login node, or under tests/system/with-slurm.

Nodes that share one machine would slow each other. So the target only sleeps, for as long as a
program of the corpus was measured to take, scaled so that the budget is five seconds.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean, median_low
from typing import Any

from common import HOWBIG, ROOT, build, header, row, run

BUDGET = 5
SEARCHES = 3
# Straight lines in log-log between the readings, and on beyond the last.
SLEEPER = """#!/bin/sh
exec sleep "$(awk -v n="$1" 'NR > 1 && !done { x0 = x; y0 = y }
  !done { x = log($1 + 1); y = log($2); done = NR > 1 && $1 >= n }
  END { printf "%.4f", exp(y0 + (y - y0) * (log(n + 1) - x0) / (x - x0)) }' "$2")"
"""


def search_once(points: list[dict[str, float]], workers: int) -> dict[str, Any]:
    scale = 2 * BUDGET / points[-1]["seconds"]
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as folder:  # Nodes must see it.
        Path(folder, "sleeper").write_text(SLEEPER)
        Path(folder, "curve").write_text(
            "".join(f"{point['n']} {scale * point['seconds']}\n" for point in points))
        start = time.perf_counter()
        result: dict[str, Any] = json.loads(run(
            "env", f"--chdir={folder}", HOWBIG, "run", "--json", "--out", "record", "--slurm",
            "--jobs", str(workers), "--time", f"{BUDGET}s", "--min", str(points[0]["n"]),
            "--", "sh", "sleeper", "{n}", "curve"))
    if result["status"] != "found":
        sys.exit(f"a search ended without a proof: {result}")
    return result | {"waited": time.perf_counter() - start}


def mean(results: list[dict[str, Any]], key: str) -> float:
    return geometric_mean(result[key] for result in results)


def main() -> None:
    build()
    corpus = json.loads((ROOT / "experiments/replay/curves/corpus.json").read_text())
    header("curve", "bound", "1 worker", "4 workers", "their machine time", "ratio of waits")
    for program in corpus[1::10]:  # As in strategies.py.
        one, four = [], []
        for _ in range(SEARCHES):
            one.append(search_once(program["points"], 1))
            four.append(search_once(program["points"], 4))
        row(program["name"], median_low(result["largest"] for result in four),
            f"{mean(one, 'waited'):.1f} s", f"{mean(four, 'waited'):.1f} s",
            f"{mean(four, 'spent_seconds'):.1f} s",
            f"{mean(one, 'waited') / mean(four, 'waited'):.1f}")


if __name__ == "__main__":
    main()
