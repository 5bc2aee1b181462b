#!/usr/bin/env python3
"""Times the commands that read records and tables, on made-up ones of two sizes."""

import json
import os
import random
import tempfile
from pathlib import Path

from common import HOWBIG, build, header, journal, row, run, usage

PROBES_A_JOB = 100


def make_study(folder: Path, jobs: int) -> str:
    """Has howbig plan the study and run one job, whose lines are the pattern for all the others."""
    file, out = folder / f"{jobs}.toml", folder / str(jobs)
    file.write_text('time = "60s"\nmax = 1\n'
                    + "".join(f'[tool.t{i}]\ncommand = ["echo", "{{n}}"]\n' for i in range(4))
                    + "".join(f"[model.m{i}]\n" for i in range(jobs // 4)))
    run(HOWBIG, "study", str(file), "--out", str(out), "--only", "m0.t0.search")
    order, environment, started, probe, result = journal(out / "jobs/m0.t0.search")
    rng = random.Random(1)
    for cell in journal(out)[0]["cells"]:
        lines = [order | {"tool": cell["tool"], "model": cell["model"]}, environment]
        for n in range(1, PROBES_A_JOB + 1):
            lines += [started | {"index": n, "n": n},
                      probe | {"index": n, "n": n, "seconds": round(0.01 + n * n * rng.uniform(0.004, 0.005), 6)}]
        lines.append(result | {"largest": PROBES_A_JOB, "probes": PROBES_A_JOB})
        (out / "jobs" / cell["name"]).mkdir(exist_ok=True)
        (out / "jobs" / cell["name"] / "journal.jsonl").write_text(
            "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))
    return str(out)


def make_table(folder: Path, rows: int) -> str:
    file = folder / f"{rows}.csv"
    rng = random.Random(1)
    file.write_text("n,seconds,bytes,outcome\n" + "".join(
        f"{n},{0.01 + (n / rows) ** 2 * rng.gauss(9, 0.2):.6f},{n * 9000},ok\n" for n in range(1, rows + 1)))
    return str(file)


def cost(*arguments: str) -> str:
    wall, _, peak = min(usage(HOWBIG, *arguments) for _ in range(2))
    return f"{wall:.3f} s, {peak:.0f} MB"


def opening(folder: Path, study: str) -> str:
    """Until Chromium has painted the page, less what it takes for an empty one."""
    def seconds(text: str) -> float:
        (folder / "page.html").write_text(text)
        return min(usage("chromium", "--headless", "--disable-gpu", "--disable-background-networking",
                         *["--no-sandbox"] * (os.geteuid() == 0), f"--user-data-dir={folder}/profile",
                         f"--screenshot={folder}/page.png", "--window-size=1300,900", f"{folder}/page.html")[0]
                   for _ in range(3))

    page = run(HOWBIG, "report", study, "--format", "html")
    return f"{seconds(page) - seconds('<p>'):.2f} s, a file of {len(page) / 1e6:.0f} MB"


def main() -> None:
    build()
    with tempfile.TemporaryDirectory() as name:
        studies = [make_study(Path(name), jobs) for jobs in (100, 1000)]
        header("", "100 jobs, 10,000 probes", "1,000 jobs, 100,000 probes")
        row("`status`", *(cost("status", study) for study in studies))
        for form in "latex", "markdown", "csv", "json", "html":
            row(f"`report --format {form}`", *(cost("report", study, "--format", form) for study in studies))
        row("opening that page", *(opening(Path(name), study) for study in studies))
        row("`compare`", *(cost("compare", study, study) for study in studies))
        print()
        tables = [make_table(Path(name), rows) for rows in (50, 10_000, 100_000)]
        header("", "50 rows", "10,000 rows", "100,000 rows")
        for command in "next", "forecast", "report":
            row(f"`{command}`", *(cost(command, "--time", "60s", "--memory", "8GiB", table) for table in tables))


if __name__ == "__main__":
    main()
