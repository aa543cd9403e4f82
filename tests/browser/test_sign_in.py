import pytest
from django.urls import reverse
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def test_a_player_signs_in_on_a_phone(cast, visit):
    page = visit(None, reverse("account_login"), viewport={"width": 390, "height": 844})
    page.get_by_label("Email").fill("ana@example.org")
    page.get_by_label("Password").fill("a long password")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator(".me")).to_have_text("Ana")
