"""Every link, anchor and source path in the documentation leads somewhere."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), ROOT / "locale/README.md"])
# The docs leave these folders off the front of a path.
BASES = [ROOT, ROOT / "campaign", ROOT / "templates"]
FOLDERS = {each.name for base in BASES for each in base.iterdir() if each.is_dir()}


def parse(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def spans(page):
    return [span for block in parse(page) for span in block.children or ()]


def anchors(page):
    """As GitHub makes them from headings."""
    blocks = parse(page)
    titles = [blocks[at + 1].content for at, b in enumerate(blocks) if b.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def broken_links(page):
    for span in spans(page):
        link = span.attrs.get("href") or span.attrs.get("src")
        if link and not (url := urlsplit(link)).scheme:
            target = page.parent / url.path if url.path else page
            if not target.exists() or (url.fragment and url.fragment not in anchors(target)):
                yield link


def missing_paths(page):
    # A path alone above a listing names a file for the reader to create.
    examples = re.findall(r"^`(.+)`\n\n```", page.read_text(encoding="utf-8"), re.MULTILINE)
    for path in (span.content for span in spans(page) if span.type == "code_inline"):
        if re.fullmatch(r"[\w.-]+(/[\w.-]+)+/?", path) and path not in examples:
            is_source = path.split("/")[0] in FOLDERS or path.endswith((".py", ".html", ".js"))
            if is_source and not any((base / path).exists() for base in BASES):
                yield path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_source_paths_exist(page):
    assert [*broken_links(page), *missing_paths(page)] == []


def test_the_index_lists_every_page():
    docs = ROOT / "docs"
    listed = {span.attrs.get("href") for span in spans(docs / "README.md")}
    assert {str(page.relative_to(docs)) for page in docs.glob("*/*.md")} - listed == set()


def test_what_leads_nowhere_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A `title`\n\n[a](#a-title) [b](#other) [c](gone.md) [d](https://example.org)\n\n"
        "| `play/board.py` | `play/gone.py` | `gone/board.py` |\n|-|-|-|\n"
    )
    assert list(broken_links(page)) == ["#other", "gone.md"]
    assert list(missing_paths(page)) == ["play/gone.py", "gone/board.py"]
