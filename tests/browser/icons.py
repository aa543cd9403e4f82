"""Draws the icons, for `bin/icons`."""

from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support.services import CHROMIUM

STATIC = Path(__file__).parents[2] / "static"
GLOW = "background: radial-gradient(circle at 66% 34%, #5a3a12, #161412 62%)"
# By name: the size, the lamp's share of it, and the tile's style.
ICONS = {
    "icon-192": (192, 0.7, f"{GLOW}; border-radius: 22%"),
    "icon-512": (512, 0.7, f"{GLOW}; border-radius: 22%"),
    # A launcher may crop all but a central circle, four fifths across.
    "maskable-512": (512, 0.56, GLOW),
    "apple-180": (180, 0.68, GLOW),  # iOS rounds the corners, and would paint them black
    "badge-96": (96, 0.95, "filter: brightness(0) invert(1)"),  # Android uses only its outline
}

with (
    sync_playwright() as playwright,
    playwright.chromium.launch(executable_path=CHROMIUM) as browser,
):
    page = browser.new_page()
    for name, (size, share, style) in ICONS.items():
        page.set_viewport_size({"width": size, "height": size})
        page.set_content(
            f"<style>body {{ margin: 0 }} svg {{ width: {share:.0%} }}"
            f"div {{ display: grid; place-items: center; height: 100vh; {style} }}</style>"
            f"<div>{(STATIC / 'lamp.svg').read_text()}</div>"
        )
        page.screenshot(path=STATIC / "app" / f"{name}.png", omit_background=True)
