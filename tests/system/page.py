"""Uses the pages that tests/system/page left in a folder, as a reader would."""

import base64
import json
import os
import subprocess
import sys
from pathlib import Path

from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys

from browsing import expect, find, finish, press, start_browser, texts, visit, wait

# Those that are painted within their plot.
COUNT_POINTS = """
  const frame = arguments[0].querySelector("svg").getBoundingClientRect();
  return [...arguments[0].querySelectorAll(".point")].map((point) => point.getBoundingClientRect()).filter((box) =>
    box.width > 3 && box.left > frame.left && box.right < frame.right && box.top > frame.top && box.bottom < frame.bottom).length;
"""

# How far across the decimal point of each is.
PLACES_OF_POINTS = """
  return [...document.querySelectorAll(arguments[0])].map(({ firstChild: text }) => {
    const range = new Range();
    range.setStart(text, text.data.indexOf("."));
    range.setEnd(text, text.data.indexOf(".") + 1);
    return range.getBoundingClientRect().left;
  });
"""


def ticks(figure, axis):
    return [label.text for label in find(find(figure, ".axis")[axis], "text")]


def drag(browser, element, start, way):
    browser.execute_script("arguments[0].scrollIntoView({ block: 'center' })", element)
    ActionChains(browser).move_to_element(element).move_by_offset(*start).click_and_hold().move_by_offset(*way).release().perform()


def check_plots(browser, page, sizes):
    visit(browser, page.as_uri())
    figures = find(browser, "figure")
    expect(f"{page.stem}: both plots show every point", [sizes] * 2,
           [browser.execute_script(COUNT_POINTS, figure) for figure in figures])
    labels = ticks(figures[0], 0)
    expect(f"{page.stem}: sizes can be read off the axis", True, len(set(labels)) == len(labels) >= min(sizes, 2))


def check_opening(browser, folder):
    visit(browser, (folder / "study.html").as_uri())
    status = json.loads((folder / "status.json").read_text())
    told = {warning.split(": ", 1)[1] for warning in status["warnings"]}
    expect("the warnings are those of status", (True, told), (bool(told), set(texts(browser, "header .warning"))))
    states = ["failed" if job.get("status") == "failed" else job["state"].replace("done", "finished") for job in status["jobs"]]
    expect("jobs are counted by how they ended", [f"{states.count(state)} {state}" for state in ("finished", "failed", "error")],
           texts(browser, ".states a"))
    troubles = " ".join(texts(browser, ".troubles li"))
    expect("failures have their reasons", [True, True], ["exit 7" in troubles, "./absent" in troubles])
    expect("names stay text, and nothing is fetched", ["paper · howbig", 0], browser.execute_script(
        "return [document.title, document.images.length + performance.getEntriesByType('resource').length]"))


def check_runs(browser, folder):
    visit(browser, (folder / "study.html").as_uri())
    find(browser, "#limits td a")[0].click()
    command = wait(browser, lambda: texts(browser, ".command pre"))[0]
    pasted = subprocess.run(["bash", "-c", command], cwd="/", env=os.environ | {"TMPDIR": str(folder)},
                            capture_output=True, text=True)
    expect("a limit leads to its run, whose command works", True, "size 5 & more" in pasted.stdout)
    find(browser, "td a")[-1].click()
    wait(browser, lambda: find(browser, "tbody tr:last-child.chosen"))
    run = texts(browser, ".run")
    visit(browser, browser.current_url)
    expect("a run has an address", run, texts(browser, ".run"))
    find(browser, "summary")[-1].click()
    expect("a run's environment", True, "host.cores" in texts(browser, ".run")[0])
    visit(browser, (folder / "study.html").as_uri())
    point = find(browser, ".point")[0]
    browser.execute_script("arguments[0].scrollIntoView({ block: 'center' })", point)
    ActionChains(browser).move_to_element(point).click().perform()
    expect("a point leads to its runs", ["n = 1 ok"], wait(browser, lambda: texts(browser, ".run h2")))


def check_tables(browser, folder):
    visit(browser, (folder / "varied.html").as_uri())
    find(browser, "#limits thead button")[0].click()
    expect("numbers in names sort as numbers", ["k=0.5", "k=25", "k=100"], texts(browser, "#limits tbody td:first-child"))
    find(browser, "#limits input")[0].send_keys("=25")
    visit(browser, browser.current_url)
    expect("a filter has an address", ["k=25"], texts(browser, "#limits tbody td:first-child"))
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder / "saved")})
    for button, suffix, part in ("#limits .tools button", "csv", "k=25,100"), ("figcaption button:last-child", "svg", "largest n"):
        find(browser, button)[0].click()
        saved = wait(browser, lambda: [file for file in folder.glob(f"saved/*.{suffix}") if file.stat().st_size])
        expect(f"saving {suffix}", True, part in saved[0].read_text())


def check_digits(browser, folder):
    visit(browser, (folder / "digits.html").as_uri())
    for column in 2, 3:
        places = browser.execute_script(PLACES_OF_POINTS, f"#instances tbody td:nth-child({column}) a > *")
        expect("decimal points line up, bold or with an exponent", (3, True), (len(places), max(places) - min(places) < 1))


def check_zoom(browser, folder):
    visit(browser, (folder / "zoom.html").as_uri())
    figure = find(browser, "figure")[0]
    zoom_out = find(figure, "button")[0]
    whole = [ticks(figure, 0), ticks(figure, 1)]

    def drag_over(first, last, margin):
        one, other = (find(figure, ".point")[place].rect for place in (first, last))
        drag(browser, find(figure, ".point")[first], (-margin, margin),
             (round(other["x"] - one["x"]) + 2 * margin, round(other["y"] - one["y"]) - 2 * margin))

    drag_over(0, 2, 4)
    expect("a drag zooms to its points, with whole sizes", (3, ["1", "2", "3"]),
           (browser.execute_script(COUNT_POINTS, figure), ticks(figure, 0)))
    zoom_out.click()
    expect("and can be undone", (whole, False), ([ticks(figure, 0), ticks(figure, 1)], zoom_out.is_displayed()))
    drag(browser, find(figure, ".point")[1], (0, 0), (80, 0))
    expect("a level drag zooms the sizes alone", [False, True], [ticks(figure, axis) == whole[axis] for axis in (0, 1)])
    browser.execute_script("arguments[0].click()", zoom_out)
    drag_over(7, 9, 4)
    expect("a zoom gives no height to an overrun, and no false size to a far one", [True, True],
           [max(map(float, ticks(figure, 1))) <= 1.5, max(map(float, ticks(figure, 0))) < 160])
    drag(browser, find(figure, ".point")[0], (0, 0), (2, 1))
    expect("an unsteady click on a zoomed point opens it", True, browser.current_url.endswith("at=100"))


def check_wide(browser, folder):
    visit(browser, (folder / "wide.html").as_uri() + "#instances?tools=beside")
    expect("a huge size is exact", "9007199254740993", texts(browser, "#instances tbody td")[0])
    (folder / "print.pdf").write_bytes(base64.b64decode(browser.print_page()))
    printed = subprocess.run(["pdftotext", "-layout", folder / "print.pdf", "-"], capture_output=True, text=True).stdout
    expect("print has the last tool's figure", True, any("name-14" in line and "14.0" in line for line in printed.splitlines()))
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", dict(width=360, height=700, deviceScaleFactor=1, mobile=True))
    for name in "wide", "study":
        visit(browser, (folder / f"{name}.html").as_uri())
        expect(f"{name} fits a phone", 360, browser.execute_script("return document.documentElement.scrollWidth"))
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def check_keyboard(browser, page):
    visit(browser, page.as_uri())
    controls = find(browser, "a:not([tabindex]), button:not([hidden]), input, summary, figure > svg")
    reached = []
    for _ in range(2 * len(controls)):
        press(browser, Keys.TAB)
        focused = browser.switch_to.active_element
        if focused.tag_name == "body":
            break
        reached.append(focused)
    expect("Tab reaches every control", [], [control.text for control in controls if control not in reached])
    expect("Tab then leaves the page", "body", focused.tag_name)
    browser.execute_script("document.querySelector('figure > svg').focus()")
    press(browser, Keys.ARROW_RIGHT * 2 + Keys.ENTER)
    expect("keys choose a point", ["n = 2 ok"], wait(browser, lambda: texts(browser, ".run h2")))


def main():
    folder = Path(sys.argv[1])
    with start_browser(folder) as browser:
        for table in sorted(folder.glob("*.csv")):
            check_plots(browser, folder / f"plots-{table.stem}.html", len(table.read_text().splitlines()) - 1)
        for check in check_opening, check_runs, check_tables, check_digits, check_zoom, check_wide:
            check(browser, folder)
        check_keyboard(browser, folder / "study.html")
        finish(browser)


if __name__ == "__main__":
    main()
