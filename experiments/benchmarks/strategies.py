#!/usr/bin/env python3
"""Searches real programs by default and by bisection, and prints the time spent side by side.

Usage: strategies.py [NAME...]    Each is a workload, or a program of the corpus.
"""

import json
import shlex
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean, median_low
from typing import Any

from common import HOWBIG, ROOT, build, header, row, run

sys.path.append(str(ROOT / "experiments/corpus"))
import record  # noqa: E402

WORKLOADS = ["spin", "minisat", "sort", "cholesky", "dictionary"]
SEARCHES = 5
Search = Callable[[Path, list[str]], list[str]]


def workload(name: str) -> Search:
    return lambda _, options: [str(ROOT / "experiments/workloads/search"), name, *options]


def from_corpus(program: record.Program) -> Search:
    record.install({"mawk", *program.packages})

    def command(folder: Path, options: list[str]) -> list[str]:
        # As files, so that their braces are not taken for placeholders.
        (folder / "prepare").write_text(program.prepare)
        (folder / "command").write_text(program.command)
        return [HOWBIG, "run", *options, "--time", "1s", "--min", str(program.first),
                "--ok-exit", ",".join(map(str, program.statuses)), "--cwd", "{dir}", "--env", "n={n}",
                *(f"--env={name}={value}" for name, value in record.ENVIRONMENT.items()),
                "--prepare", f"sh -e {shlex.quote(str(folder / 'prepare'))}",
                "--", "sh", "-e", str(folder / "command")]

    return command


def search_once(search: Search, strategy: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--json", "--out", f"{folder}/record", "--strategy", strategy]
        result: dict[str, Any] = json.loads(run(*search(Path(folder), options)))
    if result["status"] != "found":
        sys.exit(f"a search ended without a proof: {result}")
    return result


def seconds(results: list[dict[str, Any]]) -> float:
    return geometric_mean(result["spent_seconds"] for result in results)


def main() -> None:
    build()
    programs = record.programs()
    # The tuner sees every other program of the corpus. These are every fifth of the rest.
    names = sys.argv[1:] or WORKLOADS + list(programs)[1::10]
    header("program", "bound", "auto", "bisect", "ratio")
    for name in names:
        search = workload(name) if name in WORKLOADS else from_corpus(programs[name])
        auto, bisect = [], []
        for _ in range(SEARCHES):  # In turn, so that a slow minute falls on both.
            auto.append(search_once(search, "auto"))
            bisect.append(search_once(search, "bisect"))
        row(name, median_low(result["largest"] for result in auto),
            *(f"{seconds(results):.1f} s, {median_low(r['probes'] for r in results)} probes"
              for results in (auto, bisect)),
            f"{seconds(bisect) / seconds(auto):.1f}")


if __name__ == "__main__":
    main()
