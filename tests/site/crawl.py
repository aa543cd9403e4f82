"""Follows a site's links, over HTTP."""

import re
from urllib.parse import urljoin

# Quoting writes a draft, and a workbook is not text.
SKIPPED = re.compile(r"^/rules/|^/accounts/|/quote/|xlsx")


def read_everything(reader, scene):
    """Opens one page of each kind that the reader can reach, and the books. Returns their paths."""
    campaign = "/".join(scene.split("/")[:3])
    waiting, kinds = [f"{campaign}/book/?format=html", scene, "/"], {}
    assert reader.status_of(f"{campaign}/book/?format=epub") == 200
    while waiting:
        path = waiting.pop()
        kind = re.sub(r"[0-9a-f-]{36}|\d+|=(?!html).*", "", path)
        if kind in kinds or SKIPPED.search(path):
            continue
        kinds[kind], page = path, reader.get(path)
        assert page.status == 200, path
        links = (urljoin(page.path, link["href"]) for link in page.soup.select("a[href]"))
        waiting += [link.partition("#")[0] for link in links if link.startswith("/")]
    return list(kinds.values())
