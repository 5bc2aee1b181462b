#!/usr/bin/env python3
"""Searches Python programs cold and with --preload, and prints both side by side."""

import json
import tempfile
import time
from statistics import median, median_low
from typing import Any

from common import HOWBIG, build, header, row, run

SEARCHES = 3
CASES = [
    ("NumPy: sorts n numbers", "--memory=200MiB", "numpy",
     "import numpy; numpy.sort(numpy.arange({n}, 0, -1), kind='stable')"),
    ("SciPy: ranks n numbers", "--memory=200MiB", "scipy",
     "import numpy, scipy.stats; scipy.stats.rankdata(numpy.arange({n}))"),
    ("SciPy: inverts an n by n matrix", "--time=1s", "scipy",
     "import numpy, scipy.stats, scipy.linalg; scipy.linalg.inv(scipy.stats.norm.rvs(size=({n}, {n})))"),
]


def search_once(code: str, *options: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        result: dict[str, Any] = json.loads(run(
            HOWBIG, "run", "--json", "--out", f"{folder}/record", "--threads", "1", *options,
            "--", "/usr/bin/python3", "-c", code))
    return result | {"waited": time.perf_counter() - start}


def main() -> None:
    build()
    header("program", "budget", "cold", "preloaded")
    for name, budget, modules, code in CASES:
        cold, warm = [], []
        for _ in range(SEARCHES):
            cold.append(search_once(code, budget))
            warm.append(search_once(code, budget, "--preload", modules))
        row(name, budget.partition("=")[2], *(
            f"{median_low(r['largest'] for r in results)} in {median(r['waited'] for r in results):.1f} s, "
            f"{median_low(r['probes'] for r in results)} probes" for results in (cold, warm)))


if __name__ == "__main__":
    main()
