from django.urls import get_resolver

from campaign.views.templatetags.tabs import SECTIONS


def marked(page):
    return [(tab.text, tab["aria-current"]) for tab in page.soup.select(".tabs [aria-current]")]


def test_a_tab_is_marked_on_its_own_page_and_on_those_under_it(cast):
    gm = cast.browser("gm")
    assert marked(gm.get(cast.url("cast"))) == [("Characters", "page")]
    assert marked(gm.get(cast.ines)) == [("Characters", "true")]
    assert marked(gm.get(cast.scene)) == [("Scenes", "true")]
    assert marked(gm.get(cast.url("set_pace"))) == [("Pace", "true")]


def test_every_section_names_routes_that_exist():
    named = {*SECTIONS, *" ".join(SECTIONS.values()).split()}
    assert named <= set(get_resolver().reverse_dict)
