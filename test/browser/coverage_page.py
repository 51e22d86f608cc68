#!/usr/bin/env python3
"""Drives the page of `everyflag coverage --format=html` in Chromium, with the keyboard alone.

It works on the page of any project that has a hole, and checks it against the report inside it.
"""

import argparse
import importlib
import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

# Selenium has types for only a part of its functions.
webdriver: Any = importlib.import_module("selenium.webdriver")

TAB, ENTER, RIGHT, DOWN = "\ue004", "\ue007", "\ue014", "\ue015"
QUIET = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1280,860"""


def start_browser() -> Any:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    # Chromium's sandbox refuses to start as root.
    for flag in QUIET.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    return webdriver.Chrome(service=service, options=options)


class Page:
    def __init__(self, browser: Any) -> None:
        self.browser = browser

    def value(self, expression: str) -> Any:
        return self.browser.execute_script(f"return {expression}")

    def texts(self, selector: str) -> Any:
        return self.value(f"[...document.querySelectorAll('{selector}')].map(e => e.textContent)")

    def focus_is(self, selector: str) -> Any:
        return self.value(f"document.activeElement.matches('{selector}')")

    def press(self, keys: str) -> None:
        webdriver.ActionChains(self.browser).send_keys(keys).perform()

    def expect(self, what: str, holds: Callable[[], Any]) -> None:
        deadline = time.monotonic() + 60
        while not holds():
            assert time.monotonic() < deadline, f"not so: {what}"
            time.sleep(0.02)
        print(what)


def try_overview(page: Page) -> None:
    needs = page.value("data.holes[0].needs")
    page.expect("the largest hole is first", lambda: page.texts("main summary")[0].endswith(needs))
    page.press("t")
    page.expect("t goes to the tree", lambda: page.focus_is("nav summary, nav a"))
    if page.focus_is("nav summary"):
        page.press(RIGHT)
        page.expect("a folder opens", lambda: page.texts("nav details .name")[1:])
        page.press(DOWN)
        page.expect("down enters it", lambda: page.focus_is("nav details div *"))


def try_file(page: Page, file: Any) -> None:
    page.value("(filter.value = '')")
    page.press("/" + file["file"])
    for _ in range(page.texts("nav .name").index(file["file"]) + 1):
        page.press(DOWN)
    start = time.monotonic()
    page.press(ENTER)
    page.expect("the file opens", lambda: page.texts("main h2")[0].startswith(file["file"]))
    lines = file["text"].replace("\r\n", "\n").removesuffix("\n").split("\n")
    print(f"  {len(lines)} lines in {time.monotonic() - start:.2f} s")
    page.expect("its text is as written", lambda: page.texts(".row") == lines)
    holes = sum(stretch["hole"] is not None for stretch in file["stretches"])
    page.expect("its holes are shaded", lambda: len(page.texts("main .missed")) == holes)
    stops = page.texts(".stop")
    for key, index in zip("nnp", [0, 1, 0] if stops else []):
        page.press(key)
        wanted = f"document.activeElement === main.querySelectorAll('.stop')[{index % len(stops)}]"
        page.expect(f"{key} moves on", lambda: page.value(wanted))


def try_findings(page: Page) -> None:
    for finding in page.value("data.findings.filter(f => files.has(f.file)).slice(0, 1)"):
        page.value(f"(location.hash = addressOf({finding['file']!r}, {finding['line']}))")
        below = f"#line-{finding['line']} + .finding"
        page.expect("a finding is in place", lambda: page.texts(below))


def try_job_choice(page: Page) -> None:
    page.value("document.getElementById('home').focus()")
    page.press(TAB + DOWN)
    shown = "files.get(new URLSearchParams(location.hash.slice(1)).get('file'))"
    others = page.value(
        f"{shown}.stretches.filter(s => s.hole !== null || (s.jobs.length && s.jobs[0])).length"
    )
    page.expect("one job can be chosen", lambda: len(page.texts("main .missed")) == others)
    page.press(TAB + TAB + "o")
    page.expect("o goes back", lambda: not page.texts(".row"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    args = parser.parse_args()
    with start_browser() as browser:
        page = Page(browser)
        start = time.monotonic()
        browser.get(args.page.resolve().as_uri())
        print(f"{page.value('data.files.length')} files in {time.monotonic() - start:.2f} s")
        try_overview(page)
        longest = "data.files.reduce((a, b) => (b.text.length > a.text.length ? b : a))"
        try_file(page, page.value(longest))
        try_file(page, page.value("files.get(data.holes[0].files[0].file)"))
        try_findings(page)
        try_job_choice(page)
        assert not page.value("performance.getEntriesByType('resource').length")
        assert not (log := browser.get_log("browser")), log


if __name__ == "__main__":
    main()
