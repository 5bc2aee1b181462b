"""The workbench's real server on a folder of its own, and a browser's hands and eyes."""

import json
import subprocess

from selenium.common.exceptions import StaleElementReferenceException, TimeoutException
from selenium.webdriver.common.keys import Keys

from browsing import expect, find, texts, wait

# It reports n² states, and stands still above size 3 while a file `hold` exists, for a minute at most.
COUNTER = """#!/bin/sh
for _ in $(seq 600); do
  [ "$1" -gt 3 ] && [ -e hold ] && sleep 0.1
done
echo "explored $(($1 * $1)) states in 7 rounds"
"""


class Bench:
    def __init__(self, browser, work, pictures):
        self.browser, self.folder, self.pictures = browser, work / "paper", pictures
        self.downloads = work / "downloads"
        self.folder.mkdir()
        (self.folder / "counter").write_text(COUNTER)
        (self.folder / "counter").chmod(0o755)
        browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(self.downloads)})
        self.start()

    def start(self):
        self.server = subprocess.Popen(["howbig", "serve", self.folder, "--port", "0", "--quiet"], stdout=subprocess.PIPE, text=True)
        self.address = self.server.stdout.readline().strip()

    def end(self):
        self.server.terminate()
        return self.server.wait()

    def howbig(self, *words):
        return subprocess.run(["howbig", *words], cwd=self.folder, capture_output=True, text=True).stdout

    def jobs(self, record):
        return json.loads(self.howbig("status", record, "--json"))["jobs"]

    def go(self, screen=""):
        self.browser.get(f"{self.address}#{screen}")

    def until(self, attempt):
        """The page may be drawn anew at any moment."""
        def once():
            try:
                return attempt()
            except StaleElementReferenceException:
                return None
        return wait(self.browser, once)

    def shown(self, selector):
        return [element for element in find(self.browser, selector) if element.is_displayed() and element.is_enabled()]

    def click(self, text, selector="button, a, summary, .choices label, .outputs b"):
        def attempt():
            scope = (find(self.browser, "dialog") or [self.browser])[0]
            for element in find(scope, selector):
                if element.text.split("\n")[0] == text and element.is_enabled():
                    self.browser.execute_script("arguments[0].scrollIntoView({ block: 'center' })", element)
                    element.click()
                    return True
        self.until(attempt)

    def click_nth(self, selector, place):
        self.until(lambda: self.browser.execute_script("arguments[0].click()", self.shown(selector)[place]) or True)

    def type(self, selector, text):
        self.until(lambda: self.shown(selector))[0].send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.DELETE, text)

    def sees(self, what, selector, text):
        def has_it():
            return any(text in own for own in texts(self.browser, selector))
        try:
            self.until(has_it)
        except TimeoutException:
            pass
        expect(what, text, text if has_it() else texts(self.browser, selector))

    def writes(self, text):
        self.until(lambda: text in find(self.browser, ".toml")[0].get_attribute("value"))

    def picture(self, name):
        if self.pictures:
            self.browser.save_screenshot(f"{self.pictures}/{name}.png")
