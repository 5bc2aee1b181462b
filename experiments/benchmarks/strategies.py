#!/usr/bin/env python3
"""Searches the real workloads with each strategy, and prints the time spent side by side."""

import json
import sys
import tempfile

from common import ROOT, build, header, row, run

WORKLOADS = ["spin", "minisat", "sort", "cholesky", "dictionary"]
SPEND = "45s"  # Stepping by 1% to ten million would take a quarter of an hour.


def main() -> None:
    build()
    strategies = ["auto", "bisect", "step"]
    header("workload", "bound", "growth", *strategies)
    for workload in sys.argv[1:] or WORKLOADS:
        results = []
        for strategy in strategies:
            with tempfile.TemporaryDirectory() as folder:
                results.append(json.loads(run(
                    str(ROOT / "experiments/workloads/search"), workload, "--json", "--out", folder,
                    "--strategy", strategy, *(["--spend", SPEND] if strategy == "step" else []))))
        auto = results[0]
        law = auto.get("growth", {}).get(auto.get("limited_by"), {}).get("formula", "withheld")
        row(workload, auto.get("largest"), law, *(
            f"{r['spent_seconds']:.1f} s, {r['probes']} probes" if r["status"] == "found"
            else f"{r['status']} after {r['spent_seconds']:.0f} s" for r in results))


if __name__ == "__main__":
    main()
