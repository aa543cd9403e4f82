import gzip

import pytest

from campaign.threads.actions import images
from tests.support import pictures

GZIP = {"Accept-Encoding": "gzip"}


def test_a_page_is_compressed_with_padding_of_a_random_length(cast):
    client = cast.browser("ana").client
    responses = [client.get(cast.scene.get_absolute_url(), headers=GZIP) for _ in range(6)]
    assert cast.scene.title in gzip.decompress(responses[0].content).decode()
    assert "Accept-Encoding" in responses[0]["Vary"]
    # The padding is the file name in the gzip header.
    assert len({each.content.index(b"\0", 10) for each in responses}) > 1


@pytest.mark.parametrize(
    ("site", "query", "compressed"),
    [
        ("same-origin", "q=lamp", True),
        ("none", "q=lamp", True),
        ("cross-site", "page=1", True),
        ("cross-site", "q=lamp", False),
        ("same-site", "q=lamp&page=1", False),
    ],
)
def test_a_query_from_another_site_is_not_compressed(cast, site, query, compressed):
    response = cast.browser("ana").client.get(
        f"{cast.url('search')}?{query}", headers=GZIP | {"Sec-Fetch-Site": site}
    )
    assert (response.status_code, "Content-Encoding" in response) == (200, compressed)


def test_images_and_downloads_are_not_compressed(cast):
    image = images.upload(cast.gm, pictures.upload())
    for path in (image.get_absolute_url(), cast.url("log_jsonl")):
        response = cast.browser("gm").client.get(path, headers=GZIP)
        assert (response.status_code, "Content-Encoding" in response) == (200, False)
        assert response.getvalue()
