"""Uses the pages that tests/system/page left in a folder, as a reader would."""

import os
import shutil
import sys
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

# A point is a patch of the first tool's colour that is thicker than any line.
COUNT_POINTS = """
  const canvas = arguments[0].querySelector("canvas");
  const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const inked = (x, y) => [0x00, 0x72, 0xb2, 0xff].every((byte, i) => Math.abs(data[4 * (y * width + x) + i] - byte) < 8);
  const points = [];
  for (let x = 1; x < width - 1; ++x) {
    for (let y = 1; y < height - 1; ++y) {
      const thick = [-1, 0, 1].every((dx) => [-1, 0, 1].every((dy) => inked(x + dx, y + dy)));
      if (thick && points.every(([px, py]) => Math.hypot(px - x, py - y) > 8)) points.push([x, y]);
    }
  }
  return points.length;
"""

failures = []


def expect(what, wanted, got):
    if wanted == got:
        print("ok:", what)
    else:
        failures.append(what)
        print(f"FAILED: {what}\n  wanted: {wanted}\n  got:    {got}", file=sys.stderr)


def start_browser(folder):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync", "window-size=1200,900",
                 f"user-data-dir={folder}/profile", *["no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument("--" + flag)
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def find(parent, selector):
    return parent.find_elements(By.CSS_SELECTOR, selector)


def press(browser, key):
    ActionChains(browser).send_keys(key).perform()


def open_first_record(browser):
    find(browser, "summary")[0].click()
    return WebDriverWait(browser, 20).until(lambda _: find(browser, ".probes tbody tr"))


def check_plots(browser, page, sizes):
    browser.get(page.as_uri())
    figures = find(browser, "figure")
    expect(f"{page.stem}: both plots show every point", [sizes] * 2,
           [browser.execute_script(COUNT_POINTS, figure) for figure in figures])
    labels = [label.text for label in find(figures[0], ".dygraph-axis-label-x") if label.text]
    expect(f"{page.stem}: sizes can be read off the axis", True, len(set(labels)) == len(labels) >= min(sizes, 2))


def check_mouse(browser, page):
    browser.get(page.as_uri())
    expect("a warning is in plain view", True, "two runs of size 1 disagree" in find(browser, "main")[0].text)
    instances = find(browser, "table.sortable")[1]
    for _ in range(2):
        find(instances, "thead tr:last-child th")[1].click()
    expect("sorting", ["10", "2", "1"], [cell.text for cell in find(instances, "tbody td:nth-child(2)")])
    open_first_record(browser)[0].click()
    expect("a probe's environment", True, "host.cores" in find(browser, "details")[0].text)
    expect("names stay text, and nothing is fetched", ["howbig report", 0], browser.execute_script(
        "return [document.title, document.images.length + performance.getEntriesByType('resource').length]"))


def check_keyboard(browser, page):
    browser.get(page.as_uri())
    browser.execute_script("document.querySelector('details').open = true")
    rows = WebDriverWait(browser, 20).until(lambda _: find(browser, ".probes tbody tr"))
    controls = find(browser, "thead tr:last-child th, summary, .probes tbody tr")
    reached = []
    for _ in range(2 * len(controls)):
        press(browser, Keys.TAB)
        focused = browser.switch_to.active_element
        if focused.tag_name == "body":
            break
        reached.append(focused)
        if focused == controls[0]:
            press(browser, Keys.ENTER)
        if focused == rows[-1]:
            press(browser, Keys.SPACE)
    expect("Tab reaches every control", [], [control.text for control in controls if control not in reached])
    expect("Tab then leaves the page", "body", focused.tag_name)
    expect("keys sort a table and choose a probe", [True, "chosen"],
           [controls[0].get_attribute("aria-sort") is not None, rows[-1].get_attribute("class")])


def main():
    folder = Path(sys.argv[1])
    with start_browser(folder) as browser:
        for table in sorted(folder.glob("*.csv")):
            check_plots(browser, folder / f"plots-{table.stem}.html", len(table.read_text().splitlines()) - 1)
        check_mouse(browser, folder / "study.html")
        check_keyboard(browser, folder / "study.html")
        expect("no script fails", [], [entry["message"] for entry in browser.get_log("browser")
                                       if entry["level"] == "SEVERE"])
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
