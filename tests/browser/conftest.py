import os
import shutil

import pytest
from playwright.sync_api import expect

from tests.factories import PASSWORD

PHONE, DESKTOP = {"width": 390, "height": 844}, {"width": 1280, "height": 800}
# Any name but localhost is an insecure context, as a site on plain HTTP is. Chromium maps it to this machine.
PLAIN_HTTP_HOST = "fights.test"
_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type):
    found = next(
        filter(
            None, map(shutil.which, (os.environ.get("CHROMIUM", ""), *_NAMES, browser_type.executable_path))
        ),
        None,
    )
    if not found:
        advice = "No Chromium was found. Install it (apt install chromium), or set CHROMIUM to its path."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
    rules = f"MAP {PLAIN_HTTP_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost"
    return {"executable_path": found, "args": [f"--host-resolver-rules={rules}"]}


@pytest.fixture
def visit(browser, live_server, settings):
    """Opens a browser of its own for each person. A script error or a policy violation fails the test."""
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, PLAIN_HTTP_HOST]
    contexts, faults = [], []

    def open_(user, path="/", host="localhost", **options):
        options = {
            "viewport": PHONE,
            "locale": "en",
            "base_url": live_server.url.replace("localhost", host),
        } | options
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda m: m.type == "error" and _is_fault(m.text) and faults.append(m.text))
        if user:
            page.goto("/accounts/sign-in/")
            page.fill("[name=username]", user.username)
            page.fill("[name=password]", PASSWORD)
            page.keyboard.press("Enter")
            page.wait_for_url("/")
        page.goto(path)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert faults == []


def _is_fault(message):
    expected = ("status of 4", "htmx:sendAbort", "htmx:afterRequest", "Cross-Origin-Opener-Policy")
    return not any(words in message for words in expected)


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def at_move(page, number):
    """Wait until the page offers the step that follows this many moves."""
    expect(page.locator("#step")).to_have_attribute("data-after", str(number))
    expect(page.locator(".htmx-request:not(#odds-loader, #poller), .htmx-settling")).to_have_count(0)


def type_roll(page, text):
    number = int(page.get_attribute("#step", "data-after"))
    page.fill("[name=typed]", text)
    page.keyboard.press("Enter")
    at_move(page, number + 1)
