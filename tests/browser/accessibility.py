"""Checks a page with axe, and checks that screens fit their window in both themes."""

from axe_playwright_python.base import AXE_SCRIPT

THEMES = {
    "light": {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]},
    # Only colours differ in the dark.
    "dark": {"type": "rule", "values": ["color-contrast", "link-in-text-block"]},
}
# The whole report would take longer to hand over than to make.
# Preloading is for rules on audio and orientation, and asks for each @import at the wrong address.
RUN = """async (options) => {
  const {violations} = await axe.run({...options, preload: false, resultTypes: ["violations"]});
  return violations.map(({id, nodes}) => `${id} at ${nodes[0].target}`);
}"""
# Of the disclosures that load when opened, the last of each class stands for the rest. Menus are
# closed again once measured, since each covers what lies under it.
EXCESS_WIDTH = """async () => {
  const lazy = new Map();
  for (const details of document.querySelectorAll("details")) {
    if (details.matches("[hx-trigger~=toggle]")) lazy.set(details.classList[0], details);
    else details.open = true;
  }
  for (const details of lazy.values()) details.open = true;
  do await new Promise((resolve) => setTimeout(resolve, 10));
  while (document.querySelector(".htmx-request, .htmx-swapping, .htmx-settling"));
  const {scrollWidth, clientWidth} = document.documentElement;
  for (const menu of document.querySelectorAll(".menu")) menu.open = false;
  return scrollWidth - clientWidth;
}"""


def violations(page, **options):
    """With no options, of every rule that axe has on by default."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    return page.evaluate(RUN, options)


def too_wide(page):
    excess = page.evaluate(EXCESS_WIDTH)
    return [f"{excess} px too wide"] if excess > 0 else []


def faults(page):
    """With every disclosure open: whether it scrolls sideways, and what fails WCAG 2.2 AA."""
    found = too_wide(page)
    for theme, rules in THEMES.items():
        page.emulate_media(color_scheme=theme)
        found += [f"{theme}: {each}" for each in violations(page, runOnly=rules)]
    return found


def walk(page, paths, also_fits=None):
    """The faults of each path that has any. `also_fits` is a second size of window to measure."""
    page.add_init_script(AXE_SCRIPT)  # compiled once for all the pages
    found = {}
    for path in paths:
        assert page.goto(path).ok, path
        found[path] = faults(page)
        if also_fits:
            size = page.viewport_size
            page.set_viewport_size(also_fits)
            found[path] += [f"{each} at {also_fits['width']}" for each in too_wide(page)]
            page.set_viewport_size(size)
    return {path: each for path, each in found.items() if each}
