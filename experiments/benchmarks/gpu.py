#!/usr/bin/env python3
"""Searches the programs of experiments/gpu, and times a batch size against Lightning's tuner.

It needs an idle NVIDIA GPU of over 20 GiB, and a Python with jax, torch, torchvision and lightning.
"""

import json
import sys
import tempfile
import time
from typing import Any

from common import HOWBIG, ROOT, build, header, row, run

PROGRAMS = ROOT / "experiments/gpu"


def python(script: str, *arguments: str) -> list[str]:
    return [sys.executable, str(PROGRAMS / script), *arguments]


def timed(*command: str) -> tuple[str, float]:
    start = time.perf_counter()
    output = run(*command)
    if not output:
        sys.exit(f"this gave no answer: {' '.join(command)}")
    return output, time.perf_counter() - start


def search(budget: str, *words: str) -> tuple[dict[str, Any], float]:
    with tempfile.TemporaryDirectory() as folder:
        output, seconds = timed(HOWBIG, "run", "--json", "--out", f"{folder}/record", "--gpu", "0",
                                "--gpu-memory", budget, *words)
    return json.loads(output), seconds


def main() -> None:
    build()
    header("program", "budget", "bound", "probes", "warnings")
    for name, budget, command in [
        ("takes n MiB, and frees it at once", "10GiB", python("take.py", "{n}")),
        ("holds it for 50 ms", "10GiB", python("take.py", "{n}", "--hold", "50")),
        ("JAX", "20GiB", python("pool.py", "{n}")),
    ]:
        result, _ = search(budget, "--", *command)
        row(name, budget, result.get("largest"), result["probes"], "; ".join(result.get("warnings", [])))
    print()
    header("model", "Lightning", "howbig", "ratio of times")
    for model, modules in [("transformer", "torch"), ("resnet", "torch,torchvision")]:
        answer, theirs = timed(*python("tune.py", model))
        result, ours = search("100%", "--preload", modules, "--", *python("train.py", model, "{n}"))
        row(model, f"{answer.split()[-1]} in {theirs:.0f} s",
            f"{result.get('largest')} in {ours:.0f} s, {result['probes']} probes", f"{ours / theirs:.2f}")


if __name__ == "__main__":
    main()
