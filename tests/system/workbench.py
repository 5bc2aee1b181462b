"""Uses the workbench as a researcher would, in a folder that tests/system/workbench made."""

import http.server
import sys
import threading
from pathlib import Path

from selenium.webdriver.common.keys import Keys

from bench import Bench
from browsing import expect, find, finish, press, start_browser, texts

MARKUP = "<img src=x onerror=document.title=1>"

HAND_WRITTEN = """# Notes that must stay.
time = "90s"   # enough
limit.states = 2000

# The one.
[tool.counter]
command = ["./counter", "{n}"]
metric.states = '(\\d+) states'
"""


def check_composing(bench):
    bench.go()
    bench.sees("an empty folder says how to begin", ".files", "New study")
    bench.click("New study")
    bench.type("dialog input", "first" + Keys.ENTER)
    bench.sees("a new study lacks a command", ".inspector", "has no command")
    bench.type("[data-key=command] textarea", "./counter {n} | tail")
    bench.sees("a pipe is refused beside its field", "[data-key=command]", "no shell runs this")
    bench.until(lambda: "Save" not in [button.text for button in bench.shown(".actions button")])
    expect("and no half of it is kept", False, "counter" in find(bench.browser, ".toml")[0].get_attribute("value"))
    bench.click_nth(".square", 0)
    bench.click_nth(".composer aside button.problem", 0)
    expect("what was refused waits to be mended", "./counter {n} | tail", bench.shown("[data-key=command] textarea")[0].get_attribute("value"))
    bench.type("[data-key=command] textarea", "./counter {n} {depth}")
    bench.type(".card > .fields [data-key=time] input", "soon")
    bench.sees("a bad budget is refused beside its field", "[data-key=time] .problem", "soon")
    bench.picture("mistake")
    bench.type(".card > .fields [data-key=time] input", "2m")
    bench.sees("the cost is in view", ".cost", "1 job · at worst about 24 min")
    bench.sees("braces that nothing fills are pointed out", ".strays", "{depth}")
    bench.type("[data-key=command] textarea", "./counter {n}")
    bench.until(lambda: not bench.shown(".strays"))
    bench.click("Rename")
    bench.type("dialog input", "counter" + Keys.ENTER)
    bench.until(lambda: not find(bench.browser, "dialog"))
    expect("the focus survives a dialog", "Rename", bench.browser.switch_to.active_element.text)

    bench.click("Search", ".square")
    bench.type(".inspector .input:first-child input", "12")
    bench.sees("what would be tried is shown", ".orders", "./counter {n}")
    bench.click("Run once")
    bench.click("144")
    bench.picture("metric")
    bench.click("Add the metric")
    bench.sees("the metric is part of the order", ".orders", "--metric")
    expect("and the earlier result is marked", 1, len(bench.shown(".outdated")))
    bench.click("Run once")
    bench.sees("a picked number becomes a metric", ".tried", "states 144")

    bench.click("Add a tool")
    bench.type("dialog input", MARKUP + Keys.ENTER)
    bench.sees("names stay text", ".inspector h3", MARKUP)
    bench.type("[data-key=command] textarea", "sh -c 'echo \"howbig: states=$(({n} * 10))\"'")
    for model in "ring", "tree":
        bench.click("Add a model")
        bench.type("dialog input", model + Keys.ENTER)
        bench.sees(f"the board has {model}", ".inspector h3", model)
    bench.click_nth(".square", 2)
    bench.click("Fixed instances")
    bench.type(".choices + .input input", "2, 5")
    bench.writes("[2, 5]")
    bench.click_nth(".square", 3)
    bench.click("Nothing")
    bench.sees("each cell is its own", ".board tbody tr:last-child", "nothing")
    bench.click("All options", ".card > details > summary")
    bench.type(".card > details [data-key=limit] textarea", "states=900")
    bench.click("All options", ".card > details > summary")
    bench.click("limits.tex")
    bench.writes("limits.tex")
    bench.click_nth(".board th button", 0)
    bench.picture("compose")
    bench.click("Save and launch…")
    bench.sees("the commands are shown first", "dialog .orders", "./counter {n}")
    bench.picture("launch")
    expect("nothing has run yet", False, (bench.folder / "first-record").exists())


def check_watching(bench):
    (bench.folder / "hold").touch()
    bench.click("Launch")
    bench.sees("the run in flight is shown", ".flights", "n=5")
    bench.picture("watch")
    expect("the server ends on a signal", 0, bench.end())
    bench.until(lambda: bench.shown("#offline"))
    expect("the run outlives it", "running", bench.jobs("first-record")[-1]["state"])
    bench.start()
    bench.go()
    bench.sees("another server finds it", ".archive h3", "Running now")
    bench.click("first-record")
    bench.click("Stop", ".actions button")
    bench.sees("it can be stopped", ".counts", "1 stopped")
    (bench.folder / "hold").unlink()
    bench.click("Resume…")
    bench.click("Launch")
    bench.sees("and resumed", ".counts", "3 finished")
    expect("the results are right", [30, 90, None], [job.get("largest") for job in bench.jobs("first-record")])
    bench.until(lambda: (bench.folder / "first-record/report/limits.tex").exists())
    bench.click("Redo…")
    bench.click("Launch")
    bench.until(lambda: list(bench.folder.glob("first-record/superseded/*")))
    bench.until(lambda: bench.shown(".jobs button") and texts(bench.browser, ".counts") == ["3 finished"])
    bench.sees("a job is measured again", ".jobs tbody tr", "largest 30")
    bench.picture("jobs")


def check_results(bench):
    bench.click("Results")
    bench.sees("the results say who gets furthest", ".finding", f"Furthest: {MARKUP}")
    bench.picture("results")
    bench.click("30", "td a")
    bench.sees("a limit leads to its run, with its output", ".run", "explored 900 states")
    bench.picture("run")
    bench.click("Downloads")
    for name, start in ("limits.tex", b"%"), ("plots.pdf", b"%PDF"), ("page.html", b"<!doctype"):
        bench.click(name)
        bench.until((bench.downloads / name).exists)
        expect(f"{name} is downloaded", start, (bench.downloads / name).read_bytes()[:len(start)])
    bench.click("files.tex")
    bench.sees("a table that does not apply says so", ".downloads", "the record has no files")
    bench.picture("downloads")


def check_hand_written_file(bench):
    file = bench.folder / "hand.toml"
    file.write_text(HAND_WRITTEN)
    bench.go()
    bench.click("hand.toml")
    bench.type(".card > .fields [data-key=time] input", "80s")
    bench.writes("80s")
    bench.click("Save")
    bench.sees("it is saved", ".actions", "Launch…")
    expect("comments and order stay", HAND_WRITTEN.replace("90s", "80s"), file.read_text())
    field = bench.shown(".card > .fields [data-key=time] input")[0]
    field.click()
    file.write_text(HAND_WRITTEN.replace("90s", "85s"))
    bench.writes("85s")
    expect("a field follows the file, even with the focus", "85s", field.get_attribute("value"))
    bench.type(".card > .fields [data-key=time] input", "70s")
    bench.writes("70s")
    file.write_text(HAND_WRITTEN)
    bench.click("Save")
    bench.until(lambda: bench.shown(".conflict"))
    bench.picture("conflict")
    expect("a change made meanwhile is not overwritten", HAND_WRITTEN, file.read_text())
    bench.click("Take the file's version")
    bench.writes("90s")


def check_trying_a_file(bench):
    (bench.folder / "files.toml").write_text('time = "9s"\nfiles = "count*"\n[tool.wc]\ncommand = ["wc", "-l", "{file}"]\n')
    bench.go("study?file=files.toml")
    bench.click("Every file", ".square")
    bench.sees("the file to be tried is named", ".inspector .about", "once on counter")
    expect("and has no size", [], bench.shown(".inspector .input"))
    bench.click("Run once")
    bench.sees("it is run", ".printed", "5 ")


def check_by_hand(bench):
    bench.click("By hand")
    bench.click("Launch…")
    bench.click("Launch")
    bench.until(lambda: find(bench.browser, ".jobs"))
    bench.browser.refresh()
    bench.click("counter on default")
    for count, size in enumerate([2, 8, 16, 44, 45], 1):
        bench.until(lambda: "Run this size" in [button.text for button in bench.shown("button")])
        bench.type(".steering .input input", str(size))
        if size == 44:
            bench.sees("its likely cost is told", ".likely", "Likely")
            bench.sees("and the belief", "p.belief", "believed to be near")
            expect("which is on the plot", 1, len(find(bench.browser, ".lane.belief")))
            bench.picture("by-hand")
        bench.click("Run this size")
        if count == 1:
            bench.sees("its command is shown the first time", "dialog", "./counter {n}")
            bench.click("Launch")
        bench.until(lambda: len(find(bench.browser, ".runs tbody tr")) == count)
    bench.sees("runs by hand make a proof", ".results", "largest 44")
    expect("as the command line agrees", ["found", 5], [bench.jobs("hand-record")[0][key] for key in ("status", "probes")])


def check_archive(bench):
    bench.go()
    for name, limit in ("small", 30), ("large", 60):
        bench.howbig("run", "--limit", f"w={limit}", "--out", f"runs/{name}", "--declare", f"note={name}-one", "--", "echo", "howbig: w={n}")
    bench.sees("a shell's records come up", ".archive", "largest 60")
    bench.picture("archive")
    bench.type("input[type=search]", "note= echo")
    bench.until(lambda: len(find(bench.browser, ".record")) == 2)
    for tick in reversed(find(bench.browser, ".record input")):
        tick.click()
    bench.click("Compare")
    bench.sees("two records are compared", ".pairs", "30 → 60")
    bench.picture("compare")


def check_strangers(bench):
    bench.howbig("run", "--time", "9s", "--max", "3", "--out", "theirs", "--describe", "x=touch ran", "--", "echo", MARKUP, "{n}")
    journal = bench.folder / "theirs/journal.jsonl"
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:4]))
    (bench.folder / "ran").unlink()
    for tab, selector in ("results", "figure"), ("downloads", ".downloads"), ("runs", ".run h3"):
        bench.go(f"record?record=theirs&tab={tab}")
        bench.until(lambda: find(bench.browser, selector))
    bench.sees("output stays text", ".run pre", f"{MARKUP} 1")
    bench.click("Resume…")
    bench.sees("all that a stranger's record would run is shown", "dialog .orders", "touch ran")
    press(bench.browser, Keys.ESCAPE)
    expect("and none of it has run", [False, 0], [(bench.folder / "ran").exists(), len(find(bench.browser, "img"))])
    bench.browser.execute_script("document.body.append(Object.assign(document.createElement('script'), {text: 'window.broke = 1'}))")
    expect("the policy lets no script in", None, bench.browser.execute_script("return window.broke"))


def check_other_site(bench):
    """Even with the token, a page from another port can neither call nor frame the workbench."""
    class Blank(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"<!doctype html><body>")

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Blank) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        send = """const [address, file, done] = arguments;
          fetch(address, {method: "POST", mode: "no-cors", body: JSON.stringify({file, text: "", version: ""})}).then(done, done)"""
        for site, name in (bench.address, "own.toml"), (f"http://127.0.0.1:{other.server_port}", "planted.toml"):
            bench.browser.get(site)
            bench.browser.execute_async_script(send, bench.address.replace("/?", "/save?"), name)
        expect("only its own page can save", [True, False], [(bench.folder / name).exists() for name in ("own.toml", "planted.toml")])
        bench.browser.execute_async_script(
            "document.body.append(Object.assign(document.createElement('iframe'), {src: arguments[0], onload: arguments[1]}))", bench.address)
        bench.browser.switch_to.frame(0)
        expect("it cannot be framed", [], find(bench.browser, "#bar"))
        other.shutdown()


def main():
    work = Path(sys.argv[1])
    with start_browser(work) as browser:
        bench = Bench(browser, work, sys.argv[2])
        try:
            for check in (check_composing, check_watching, check_results, check_hand_written_file, check_by_hand, check_trying_a_file,
                          check_archive, check_strangers, check_other_site):
                check(bench)
        finally:
            bench.picture("last")
            bench.end()
            bench.howbig("stop", "first-record")
        # Refusals, and what the guards blocked.
        finish(browser, ["Failed to load resource", "net::ERR", "window.broke", "inline script", "frame-ancestors"])


if __name__ == "__main__":
    main()
