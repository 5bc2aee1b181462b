"""What the benchmarks share."""

import json
import subprocess
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
HOWBIG = str(ROOT / "build/howbig")


def build() -> None:
    subprocess.run([ROOT / "scripts/install-dependencies", "bench"], check=True)
    subprocess.run([ROOT / "scripts/build", "build", "-DHOWBIG_EXPERIMENTS=ON"], check=True)


def run(*command: str, stdin: str = "") -> str:
    """The command's standard output, whatever its exit status."""
    return subprocess.run(command, input=stdin, capture_output=True, text=True).stdout


def usage(*command: str) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak MB of a command that must succeed."""
    start = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-f", "%U %S %M", *command], stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, text=True, check=True)
    user, system, kibibytes = map(float, done.stderr.split()[-3:])
    return time.perf_counter() - start, user + system, kibibytes * 1024 / 1e6


def journal(folder: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (folder / "journal.jsonl").read_text().splitlines()]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*titles: str) -> None:
    row(*titles)
    row(*["---"] * len(titles))
