"""Someone at the chart room in Chromium, with a finger or a mouse."""

import os
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import async_playwright

PHONE = {
    "viewport": {"width": 390, "height": 760},
    "device_scale_factor": 2,
    "has_touch": True,
    "is_mobile": True,
}
DESKTOP = {"viewport": {"width": 1366, "height": 800}}
_OFFLINE = [
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_NO_GPU = "--disable-gpu"  # or it emulates one, which is slower than drawing without
# Counts the page's requests, and keeps the last chart, by which a test knows where to point.
_WATCH = """
const fetched = window.fetch;
window.waiting = 0;
window.fetch = async (...asked) => {
  window.waiting += 1;
  try {
    const response = await fetched(...asked);
    await response.clone().arrayBuffer();
    return response;
  } finally {
    setTimeout(() => { window.waiting -= 1; }, 15);
  }
};
addEventListener("drawn", (event) => { window.picture = event.detail; }, true);
"""
_SETTLED = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const pause = () => new Promise((done) => setTimeout(done, 10));  // a frame costs far more
  for (let calm = 0; calm < 3; await (calm ? frame() : pause())) {
    calm = window.waiting || document.querySelector("[aria-busy=true]") ? 0 : calm + 1;
  }
}"""


@asynccontextmanager
async def chromium():
    async with async_playwright() as playwright:
        path = shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=path, args=[*_OFFLINE, _NO_GPU])
        yield browser
        await browser.close()


@asynccontextmanager
async def visiting(browser, link, screen):
    """The page must raise no error, break no policy, and fetch nothing from elsewhere."""
    context = await browser.new_context(**screen)
    await context.add_init_script(_WATCH)
    page, faults, site = await context.new_page(), [], "/".join(link.split("/")[:3])
    page.set_default_timeout(20_000)
    page.on("pageerror", faults.append)
    page.on("console", lambda one: "Failed to load" in one.text or faults.append(one.text))
    page.on("request", lambda one: one.url.startswith((site, "data:")) or faults.append(one.url))
    await page.goto(link)
    visitor = Visitor(page, screen)
    await visitor.settle()
    try:
        yield visitor
    finally:
        await context.close()
    assert not faults


class Visitor:
    def __init__(self, page, screen):
        self.page, self.touches = page, screen is PHONE

    async def settle(self):
        await self.page.evaluate(_SETTLED)

    async def text(self, selector="#pane"):
        return await self.page.inner_text(selector)

    async def press(self, *labels, settles=True):
        """Each is the start of a button's or a tab's name."""
        for label in labels:
            named = f'[starts-with(normalize-space(.), "{label}") or @aria-label="{label}"]'
            button = self.page.locator(f"xpath=//button{named}").locator("visible=true").first
            await (button.tap() if self.touches else button.click())
            if settles:
                await self.settle()

    async def picture(self):
        return await self.page.evaluate("({ ...window.picture, png: '', legend: '' })")

    async def _on_page(self, pixel):
        box = await self.page.locator("#chart").bounding_box()
        return box["x"] + pixel[0], box["y"] + pixel[1]

    async def point(self, pixel):
        at = await self._on_page(pixel)
        await (self.page.touchscreen.tap(*at) if self.touches else self.page.mouse.click(*at))
        await self.settle()

    async def symbol(self, key):
        return next(one for one in (await self.picture())["targets"] if key in one["keys"])

    async def point_at(self, key):
        await self.point((await self.symbol(key))["pixel"])

    async def beside(self, key, right, down):
        x, y = (await self.picture())["spots"][key]
        return x + right, y + down

    async def drag(self, *fingers):
        """Each finger's start and end. A mouse has one."""
        paths = [[await self._on_page(pixel) for pixel in finger] for finger in fingers]
        if self.touches:
            touch = await self.page.context.new_cdp_session(self.page)
            for kind, share in (("Start", 0), ("Move", 0.3), ("Move", 0.7), ("Move", 1)):
                points = [
                    {"x": a + (c - a) * share, "y": b + (d - b) * share, "id": number}
                    for number, ((a, b), (c, d)) in enumerate(paths)
                ]
                event = {"type": f"touch{kind}", "touchPoints": points}
                await touch.send("Input.dispatchTouchEvent", event)
            # A finger lifted at speed is a fling, and Chromium drops the tap that follows one.
            await self.page.wait_for_timeout(200)
            await touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        else:
            [(start, end)], mouse = paths, self.page.mouse
            await mouse.move(*start)
            await mouse.down()
            await mouse.move(*end, steps=3)
            await mouse.up()
        await self.settle()

    async def type(self, text):
        async with self.page.expect_response("**/api/reading"):
            await self.page.fill("#line", text)
        await self.settle()

    async def look(self, name):
        """Nothing may stick out sideways. SCREENSHOTS=FOLDER keeps a picture of each screen."""
        wide = "[document.documentElement, pane].some(one => one.scrollWidth > one.clientWidth)"
        assert not await self.page.evaluate(wide), name
        if folder := os.environ.get("SCREENSHOTS"):
            screen = "phone" if self.touches else "desktop"
            await self.page.screenshot(path=Path(folder) / f"{screen}-{name}.png")
