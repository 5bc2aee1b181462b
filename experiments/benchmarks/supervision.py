#!/usr/bin/env python3
"""Measures how howbig measures, side by side with runlim, hyperfine and GNU time."""

import json
import struct
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from common import HOWBIG, ROOT, build, header, journal, row, run, usage

LOAD = str(ROOT / "build/experiments/load")
RUNS = 15


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.record = folder

    def howbig(self, *arguments: str) -> list[str]:
        self.record = Path(tempfile.mkdtemp(dir=self.folder))
        return [HOWBIG, "run", "--quiet", "--out", str(self.record), "--env", "N={n}", *arguments]

    def probes(self, key: str) -> list[float]:
        return [line[key] for line in journal(self.record) if line["type"] == "probe"]

    def overshoot(self, limiter: Callable[[], list[str]], load: str, limit: float, scale: float) -> str:
        """How far the load itself says that it got past the limit."""
        mark = self.folder / "mark"
        excesses = []
        for _ in range(RUNS):
            run(*limiter(), LOAD, load, str(mark))
            excesses.append((struct.unpack("d", mark.read_bytes())[0] - limit) * scale)
        return f"{median(excesses):.1f} ({min(excesses):.1f} to {max(excesses):.1f})"

    def limits(self) -> None:
        row("MiB past a 512 MiB limit: median (range)",
            self.overshoot(lambda: self.howbig("--memory", "512MiB", "--"), "grow", 512, 1),
            "runlim: " + self.overshoot(lambda: ["runlim", "-s", "512"], "grow", 512, 1))
        row("ms past a 1 s limit, by the target's clock",
            self.overshoot(lambda: self.howbig("--time", "1s", "--"), "tick", 1, 1000),
            "runlim: " + self.overshoot(lambda: ["runlim", "-r", "1"], "tick", 1, 1000))

    def readings(self) -> None:
        run(*self.howbig("--time", "9s", "--max", "30", "--strategy", "step", "--", "sleep", "0.1"))
        export = self.folder / "hyperfine.json"
        run("hyperfine", "-N", "-r", "30", "--export-json", str(export), "sleep 0.1")
        row("wall time of `sleep 0.1`", f"{median(self.probes('seconds')) * 1000:.2f} ms",
            f"hyperfine -N: {json.loads(export.read_text())['results'][0]['median'] * 1000:.2f} ms")
        load = [LOAD, "hold", "200", "0"]
        run(*self.howbig("--time", "9s", "--max", "5", "--strategy", "step", "--", *load))
        row("peak memory of one process", f"{median(self.probes('bytes')) / 1e6:.2f} MB",
            f"GNU time: {median(usage(*load)[2] for _ in range(5)):.2f} MB")

    def overheads(self) -> None:
        for name, limit in ("far below", "8GiB"), ("just under", "210MiB"):
            wall, cpu, _ = usage(*self.howbig("--memory", limit, "--max", "1", "--", LOAD, "hold", "200", "15"))
            row(f"own CPU, target {name} its memory limit", f"{(cpu - self.probes('cpu_seconds')[0]) / wall:.2%}", "")
        start = time.perf_counter()
        run(*self.howbig("--time", "9s", "--max", "500", "--tolerance", "0", "--strategy", "step", "--", "true"))
        row("a probe of `true`, with journal and planning", f"{(time.perf_counter() - start) * 2:.2f} ms", "")
        delays = []
        for _ in range(RUNS):
            command = self.howbig("--time", "9s", "--max", "1", "--", "date", "+%s.%N")
            start = time.time()
            run(*command)
            delays.append(float((self.record / "output/1.stdout").read_text()) - start)
        row("start to first probe", f"{median(delays) * 1000:.0f} ms", "")
        wall, _, peak = usage(*self.howbig("--time", "9m", "--max", "1", "--", LOAD, "print", "9537"))
        row("draining 10 GB of output", f"{10_000 / wall:.0f} MB/s, in {peak:.0f} MB", "")


def main() -> None:
    build()
    header("", "howbig", "peer")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        bench.limits()
        bench.readings()
        bench.overheads()


if __name__ == "__main__":
    main()
