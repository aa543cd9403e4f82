import pytest


def found(cast, **values):
    page = cast.browser("outsider").get("/").follow("New campaign")
    return page.press("Create campaign", values)


def configure(cast, **values):
    return cast.browser("gm").get(cast.campaign).follow("Settings").press("Save", values)


@pytest.mark.parametrize(
    "name", ["The Weir", "Año de ceniza", "灯火", "🕯", "---", "new", "<i>x</i>", "ﷺ" * 120]
)
def test_any_name_founds_a_campaign_even_twice(cast, name):
    first, second = found(cast, name=f" {name} "), found(cast, name=name)
    assert first.texts("h1") == second.texts("h1") == [name]
    assert first.path != second.path
    assert len(second.follow("Roll log").texts(".log-table tbody tr")) == 1


@pytest.mark.parametrize(("name", "cause"), [("  ", "required"), ("x" * 121, "at most 120")])
def test_a_refused_name_keeps_the_description(cast, name, cause):
    page = found(cast, name=name, description="A long winter.")
    assert cause in page.text
    assert page.texts("textarea") == ["A long winter."]


def test_the_same_form_sent_twice_founds_one_campaign(cast):
    page = cast.browser("outsider").get("/campaigns/new/")
    paths = {page.press("Create campaign", {"name": "Ash"}).path for _ in range(2)}
    assert (len(paths), cast.outsider.memberships.count()) == (1, 1)


@pytest.mark.parametrize("role", ["outsider", "anonymous"])
def test_a_private_campaign_looks_missing_until_it_is_made_public(cast, role):
    visitor = cast.browser(role)
    places = [cast.campaign, cast.scene, cast.ines, cast.url("log"), cast.url("members")]
    missing = visitor.get("/c/no-such-thing/").text
    assert {visitor.get(place).text for place in places} == {missing}
    assert "The Weir" not in visitor.get("/campaigns/").text

    configure(cast, is_public="on")
    assert "The Weir" in visitor.get("/campaigns/").text
    for place in places:
        page = visitor.get(place)
        assert (page.status, page.soup.select("main form[method=post]")) == (200, [])
        assert "@example.org" not in page.html
    assert visitor.get(cast.url("settings")).status == 404


def test_a_new_name_keeps_the_address_and_stays_out_of_the_log(cast):
    entries = cast.entries.count()
    page = configure(cast, name="The Sluice", description="<b>Wet</b>")
    assert (page.path, page.texts("h1")) == (cast.url("campaign"), ["The Sluice"])
    assert page.texts(".prose") == ["<b>Wet</b>"]
    assert cast.entries.count() == entries


def test_a_change_of_rules_reaches_the_log_once(cast):
    entries = cast.entries.count()
    configure(cast, open_dice="on", **{"house-zero_tens": "0"})
    configure(cast)
    assert cast.entries.count() == entries + 1
    card = cast.browser("ana").get(cast.url("log")).texts(".log-table tbody tr")[0]
    assert "Dice are shown" in card
    assert "counts 0" in card


def test_a_bad_house_rule_saves_nothing_and_keeps_the_text(cast):
    page = configure(cast, description="A long winter.", **{"house-zero_tens": "7"})
    assert "valid choice" in page.text
    assert page.texts("textarea") == ["A long winter."]
    assert "A long winter." not in cast.browser("gm").get(cast.campaign).text


def test_founding_says_that_the_rule_system_is_for_good(cast):
    assert "cannot be changed later" in cast.browser("ana").get("/campaigns/new/").text
