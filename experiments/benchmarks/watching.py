#!/usr/bin/python3
"""What the workbench costs while it watches a study of 1,000 jobs, and how soon it shows a result."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from common import HOWBIG, build, header, row, run
from scale import make_study
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait

SETTLING_SECONDS = 30
WATCHED_SECONDS = 60


def cpu_seconds(pid: int) -> float:
    """Of a process and all below it."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
        children = [int(child) for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()]
    except OSError:
        return 0
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK") + sum(map(cpu_seconds, children))


def start_browser(folder: Path) -> webdriver.Chrome:
    options: Any = webdriver.ChromeOptions()
    for flag in ("headless", "disable-gpu", "disable-background-networking", "disable-component-update",
                 "window-size=1300,900", f"user-data-dir={folder}/profile", *["no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument("--" + flag)
    return webdriver.Chrome(service=Service(shutil.which("chromedriver") or "chromedriver"), options=options)


def seconds_until(browser: Any, selector: str, text: str = "") -> float:
    began = time.monotonic()
    WebDriverWait(browser, 60, 0.02).until(lambda _: browser.execute_script(
        "return document.querySelector(arguments[0])?.textContent.includes(arguments[1])", selector, text))
    return time.monotonic() - began


def measure(browser: webdriver.Chrome, server: int, address: str, selector: str) -> list[str]:
    browser.get("about:blank")
    began = time.monotonic()
    browser.get(address)
    seconds_until(browser, selector)
    opening = time.monotonic() - began
    time.sleep(SETTLING_SECONDS)
    processes = server, browser.service.process.pid
    before = [cpu_seconds(pid) for pid in processes]
    time.sleep(WATCHED_SECONDS)
    return [f"{opening:.2f} s", *(f"{(cpu_seconds(pid) - then) / WATCHED_SECONDS:.2%}" for pid, then in zip(processes, before))]


def main() -> None:
    build()
    with tempfile.TemporaryDirectory() as name, start_browser(Path(name)) as browser:
        folder = Path(name) / "served"
        folder.mkdir()
        study = Path(make_study(folder, 1000))
        # The first job is made to go on, with a run every 10 s.
        file = folder / "1000.toml"
        file.write_text(file.read_text().replace(
            "[model.m0]", '[model.m0]\ncommand = ["sh", "-c", "sleep 10 # {n}"]\nmax = 999\nstrategy = "step"'))
        job = subprocess.Popen([HOWBIG, "study", file, "--out", study, "--redo", "m0", "--only", "m0", "--quiet"], stderr=subprocess.DEVNULL)
        server = subprocess.Popen([HOWBIG, "serve", folder, "--port", "0", "--quiet"], stdout=subprocess.PIPE, text=True)
        try:
            assert server.stdout
            address = server.stdout.readline().strip()
            record = f"{address}#record?record={study.name}"
            header("screen", "opens in", "the server's CPU", "the browser's")
            for title, own, selector in (("the jobs, with nothing read yet", record, ".jobs td a"),
                                         ("the archive", address, ".record"),
                                         ("a running search", f"{record}&tab=runs&tool=t0&model=m0", "figure"),
                                         ("the results", f"{record}&tab=results", "figure"),
                                         ("the board", f"{address}#study?file={file.name}", ".square"),
                                         ("an empty page", "data:text/html,<p>", "p")):
                row(title, *measure(browser, server.pid, own, selector))
            run(HOWBIG, "stop", str(study))
            browser.get(f"{record}&filter=m1.t0.")
            delays = []
            for count in range(101, 111):
                time.sleep(count % 7 / 5)
                run(HOWBIG, "probe", str(study), "m1.t0.search", "1")
                delays.append(seconds_until(browser, ".jobs tbody td:nth-child(6)", str(count)))
            print(f"\nA result is on the page after at most {max(delays):.2f} s.")
        finally:
            job.terminate()
            server.terminate()
            job.wait()
            server.wait()


if __name__ == "__main__":
    main()
