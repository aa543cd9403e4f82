import pytest
from playwright.sync_api import expect

from campaign.views.scenes import scene_posts
from tests.views.scenes.test_page_parts import whisper

pytestmark = pytest.mark.browser


def test_a_link_that_names_its_post_only_after_the_hash_finds_its_part(cast, visit, monkeypatch):
    monkeypatch.setattr(scene_posts, "PART_SIZE", 2)
    anchor = f"#post-{whisper(cast, 5)[2].uuid}"
    page = visit(cast.ana, f"{cast.scene.get_absolute_url()}?page=1{anchor}")
    expect(page.locator(anchor)).to_be_in_viewport()
    expect(page.locator(".post .prose")).to_have_text(["Whisper 1.", "Whisper 2."])
