"""Launches a study on the Slurm of tests/system/with-slurm from the page, and steers it in the queue."""

import subprocess
import sys
from pathlib import Path

from bench import Bench
from browsing import expect, finish, start_browser, texts

STUDY = """time = "90s"
limit.states = 50
command = ["./counter", "{n}"]
metric.states = '(\\d+) states'
[tool.a]
[tool.b]
[tool.c]
[slurm]
hold = true
"""


def slurm(*words):
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout.split()


def check_queue(bench):
    def states_become(*wanted):
        bench.until(lambda: texts(bench.browser, ".jobs .badge") == list(wanted))

    (bench.folder / "far.toml").write_text(STUDY)
    bench.go("study?file=far.toml")
    bench.click("Launch…")
    bench.sees("what is asked of Slurm is shown", "dialog .orders", "--hold")
    bench.click("Launch")
    states_become("pending", "pending", "pending")
    bench.sees("a job says why it waits", ".jobs tbody tr", "JobHeldUser")
    bench.picture("pending")
    _, second, third = slurm("squeue", "--noheader", "--sort=i", "--format=%i")
    bench.click_nth(".jobs td button", 0)
    states_become("queued", "pending", "pending")
    expect("one pending job is cancelled", [second, third], slurm("squeue", "--noheader", "--sort=i", "--format=%i"))
    (bench.folder / "hold").touch()
    slurm("scontrol", "release", second)
    states_become("queued", "running", "pending")
    slurm("scontrol", "suspend", second)
    bench.sees("a suspended job is not shown as running", ".jobs tbody tr:nth-child(2)", "is suspended")
    (bench.folder / "hold").unlink()
    slurm("scontrol", "resume", second)
    states_become("queued", "finished", "pending")
    bench.sees("another runs on a node", ".jobs tbody tr:nth-child(2)", "largest 7")
    slurm("scancel", third)
    bench.sees("a job cancelled from a shell is no longer awaited", ".time", "nothing is running")

    bench.howbig("resume", "far-record", "--slurm")
    states_become("pending", "finished", "pending")
    bench.click("Stop", ".actions button")
    states_become("queued", "finished", "queued")
    expect("what a shell submitted is seen, and stopped", [], slurm("squeue", "--noheader"))


def main():
    work = Path(sys.argv[1])
    with start_browser(work) as browser:
        bench = Bench(browser, work, sys.argv[2])
        try:
            check_queue(bench)
        finally:
            bench.picture("last")
            bench.end()
        finish(browser, ["Failed to load resource", "net::ERR"])


if __name__ == "__main__":
    main()
