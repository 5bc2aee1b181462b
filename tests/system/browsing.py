"""What the tests in a browser share."""

import os
import shutil
import sys

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

TEXT_OF_ALL = "return [...document.querySelectorAll(arguments[0])].map((element) => element.innerText.trim())"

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


def texts(browser, selector):
    return browser.execute_script(TEXT_OF_ALL, selector)


def visit(browser, address):
    browser.get("about:blank")
    browser.get(address)


def wait(browser, condition):
    return WebDriverWait(browser, 40, 0.1).until(lambda _: condition())


def finish(browser, expected=()):
    expect("no script fails", [], [entry["message"] for entry in browser.get_log("browser")
                                   if entry["level"] == "SEVERE" and not any(text in entry["message"] for text in expected)])
    sys.exit(1 if failures else 0)
