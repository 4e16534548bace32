"""The page in a real Chromium, in each language. A console error or an outside request fails any test."""

import shutil

import pytest
from starlette.responses import JSONResponse

from nymgate.app.server.ui import tokens
from tests.rig import echo


class Tab:
    """A browser's tab with the page in it. What it lacks is Playwright's page's."""

    def __init__(self, page):
        self.page = page

    def __getattr__(self, name):
        return getattr(self.page, name)

    def expect(self, selector):
        from playwright.sync_api import expect

        return expect(self.page.locator(selector))

    def say(self, phrase, *values):
        """The phrase in the page's language."""
        return self.page.evaluate("async (it) => (await import('./words.js')).say(...it)", [phrase, *values])

    def reload(self):
        self.page.reload()
        self.expect("#samples button, #thread .turn >> nth=0").to_be_attached()

    def write(self, text):
        self.fill("#text", text)
        self.expect("#original").to_have_text(text)

    def send(self, text):
        """Returns when the reply has ended."""
        turns = self.locator("#thread .turn").count()
        self.write(text)
        self.expect("#model-list").to_be_visible()
        self.click("#send")
        self.expect("#thread .turn").to_have_count(turns + 2)

    def copy(self, text):
        """Returns what is in the clipboard."""
        self.write(text)
        self.click("#copy")
        self.expect("#answer").to_be_focused()
        return self.evaluate("navigator.clipboard.readText()")

    def paste(self, text):
        self.evaluate("(text) => navigator.clipboard.writeText(text)", text)
        self.press("#answer", "ControlOrMeta+v")

    def expect_reply(self, text):
        self.expect("#thread .turn:last-child.assistant .own .text").to_have_text(text)

    def use_key(self, key):
        self.click("#open-key")
        self.fill("#key", key)
        self.keyboard.press("Enter")


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running in this thread, which would break `asyncio.run` in later tests."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium: see .ci/run")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as running, running.chromium.launch(executable_path=chromium) as it:
        yield it


@pytest.fixture(params=["en-GB", "ru-RU"])
def locale(request):
    return request.param


@pytest.fixture
def answer_with(upstream):
    def answer_with(script):
        upstream.script = lambda body: script(body) if body else JSONResponse({"data": [{"id": "embed"}, {"id": "m"}]})

    answer_with(echo)
    return answer_with


@pytest.fixture
def visit(browser, locale, answer_with):
    faults, contexts = [], []

    def visit(proxy, link=None, refusals=(), **options):
        """Chromium logs each refusal as an error, so a test lists those that it means to cause."""
        permissions = ["clipboard-read", "clipboard-write"]
        contexts.append(browser.new_context(permissions=permissions, locale=locale, **options))
        page, root = contexts[-1].new_page(), f"{proxy.base_url}/ui/"

        def on_console(message):
            if not any(str(refusal) in message.text for refusal in refusals):
                faults.append(message.text)

        page.on("console", on_console)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda request: request.url.startswith((root, "blob:")) or faults.append(request.url))
        page.add_init_script("addEventListener('securitypolicyviolation', (it) => console.error(it.blockedURI))")
        page.goto(f"{root}#{link or f'token={tokens.issue(proxy.service.masker.vault)}'}")
        page.locator("#samples button, #thread .turn, #locked:not([hidden])").first.wait_for(state="attached")
        return Tab(page)

    yield visit
    for context in contexts:
        context.close()
    assert not faults
