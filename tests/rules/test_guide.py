"""Plays the small system of docs/development/rule-systems.md, taken from that very page."""

import re
import sys
from copy import deepcopy
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.forms import Form
from django.urls import reverse

import rules
from campaign.archive import jobs
from campaign.archive.transfer.exporting import export
from campaign.archive.transfer.importing import import_archive
from campaign.ledger import verify_command
from campaign.play.actions import characters
from campaign.table.errors import ActionError
from campaign.table.models import Campaign
from candil.purge import purge
from rules.plug.display import Stat, StatGroup, VisibleSheet
from rules.plug.system import System
from rules.registry import SYSTEMS
from tests.factories import CharacterFactory, GMFactory, MemberFactory, SceneFactory, UserFactory
from tests.support.archives import contents, copied, packed
from tests.support.cast import Cast, key
from tests.support.desk import error, fill, free_roll
from tests.support.mending import CONFIRM, mend, play, preview
from tests.support.visitor import Visitor

GUIDE = Path(__file__).parents[2] / "docs/development/rule-systems.md"
FILE = re.compile(r"^`(\S+)`\n\n```\w+\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.fixture
def uphill(db, tmp_path, monkeypatch, settings):
    for name, text in FILE.findall(GUIDE.read_text(encoding="utf-8")):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.setattr(rules, "__path__", [*rules.__path__, str(tmp_path / "rules")])
    templates = deepcopy(settings.TEMPLATES)
    templates[0]["DIRS"].append(tmp_path / "templates")
    settings.TEMPLATES = templates
    system = import_module("rules.uphill.plug").UPHILL
    monkeypatch.setitem(SYSTEMS, system.key, system)
    yield system
    for module in [name for name in sys.modules if name.startswith("rules.uphill")]:
        del sys.modules[module]


class Walkers(Cast):
    SYSTEM = "uphill"

    def starting_sheets(self):
        return [SYSTEMS["uphill"].forms.blank_sheet()] * 3


@pytest.fixture
def walkers(uphill):
    return Walkers()


def check(character):
    return import_module("rules.uphill").Check(key(character), "grit")


def downloaded(visitor, url):
    return b"".join(visitor.client.get(url).streaming_content)


def verify(visitor, campaign, folder):
    log = folder / "rolls.jsonl"
    log.write_bytes(downloaded(visitor, reverse("log_jsonl", args=[campaign.slug])))
    return verify_command.run(str(log), None)


@pytest.mark.django_db(transaction=True)
def test_it_is_played_from_founding_to_import(uphill, dice, tmp_path):
    gm = Visitor(UserFactory())
    founding = gm.get(reverse("found"))
    home = founding.press("Create campaign", {"name": "The Pass", "system": "uphill"})
    campaign = Campaign.objects.get()
    seat = campaign.members.get()
    assert "Roll a d8" in home.follow("Rules").text

    ana = Visitor(MemberFactory(gm=seat).user)
    draft = ana.get(campaign).follow("Characters").follow("Create character")
    draft = draft.press("Submit for approval", {"name": "Nuria", "sheet-wits": "5"})
    assert "Wits" in error(draft)
    draft.press("Submit for approval", {"sheet-wits": "3"})
    nuria = campaign.characters.get()
    gm.get(nuria).press("Approve")

    scene = SceneFactory(gm=seat)
    intention = {"body": "She looks up.", "intention": "find the path", "skill": "Wits"}
    ana.get(scene).press("Post", {"speaker": key(nuria), **intention})
    dice.load(seat, [(8, 2)])
    desk = gm.get("/queue/")
    assert desk.texts("#outlook .chances") == ["62.5% to make it"]
    desk = desk.press("Roll", {"modifier-0-value": "+1", "modifier-0-reason": "a map"})
    desk.press("Finish and next", {"narration": "The fog closes in."})
    [card] = ana.get(scene).with_cards().texts(".card")
    number = int(re.match(r"#(\d+)", card)[1])
    assert card == f"#{number} Nuria · Wits +3 Wits +1 a map 2 d8 needs 7 Missed"
    assert campaign.intentions.get().state == "resolved"
    assert "Fatigue 1" in ana.get(nuria).text

    page = gm.get(reverse("entry", args=[campaign.slug, number])).follow("Fix roll")
    page.press("Preview changes", {"how": "void", "reason": "no fog"}).press(CONFIRM)
    assert f"Voided by #{number + 1}: no fog" in ana.get(scene).text
    assert "Fatigue 0" in ana.get(nuria).text
    assert (verify(ana, campaign, tmp_path), verify(gm, campaign, tmp_path)) == (0, 0)

    gm.get(campaign).follow("Settings").follow("Export campaign").press("Start export")
    jobs.run()
    archive = downloaded(gm, reverse("download_export", args=[campaign.slug]))
    cards = gm.get(scene).with_cards().texts(".card")
    purge(campaign)
    gm.get(reverse("import")).press(
        "Import campaign", {"file": SimpleUploadedFile("a.zip", archive)}
    )
    jobs.run()
    imported = Campaign.objects.get()
    assert gm.get(imported.scenes.get()).with_cards().texts(".card") == cards
    assert "Grit 2 Wits 3 Fatigue 0" in gm.get(imported.characters.get()).text
    assert verify(gm, imported, tmp_path) == 0


def test_the_parts_that_it_lacks_have_no_routes(walkers):
    gm, ines = walkers.browser("gm"), walkers.ines
    for name in ("armoury", "roster", "roster_xlsx", "roster_csv", "pools"):
        assert gm.get(walkers.url(name)).status == 404
    assert gm.get(walkers.url("wounds", ines)).status == 404
    assert walkers.browser("ana").get(walkers.url("declare", walkers.scene, ines)).status == 404


def test_every_link_of_its_main_pages_leads_somewhere(walkers, dice):
    number = play(walkers, dice, check(walkers.ines), [(8, 1)])
    walkers.declare(skill="wits")
    gm = walkers.browser("gm")
    starts = [walkers.scene, walkers.ines, walkers.npc, "/queue/", walkers.url("entry", number)]
    pages = [gm.get(each) for each in (*starts, *map(walkers.url, ("cast", "log", "settings")))]
    links = {link["href"] for page in pages for link in page.soup.select("a[href^='/']")}
    assert {link for link in links if gm.get(link).status != 200} == set()
    for page in pages[:4]:
        assert not re.search("wound|weapon|encounter", page.text, re.IGNORECASE)


def test_a_void_keeps_a_later_roll_and_a_later_edit(walkers, dice):
    first = play(walkers, dice, check(walkers.ines), [(8, 1)])
    play(walkers, dice, check(walkers.ines), [(8, 2)])
    editor = walkers.browser("gm").get(walkers.url("edit_character", walkers.ines))
    assert "practice" in editor.press("Save", {"sheet-wits": "4", "reason": "practice"}).text
    mend(walkers, first)
    assert vars(walkers.state(walkers.ines)) == {"grit": 2, "wits": 4, "fatigue": 1}


def test_a_roll_is_corrected_and_overridden(walkers, dice):
    number = play(walkers, dice, check(walkers.ines), [(8, 4)])
    mend(walkers, number, "correct", "+1")
    assert walkers.state(walkers.ines).fatigue == 0
    mend(walkers, number + 1, "override", ruling="missed")
    assert walkers.state(walkers.ines).fatigue == 1


def test_an_override_offers_only_outcomes_that_the_system_has(walkers, dice, uphill, monkeypatch):
    number = play(walkers, dice, check(walkers.ines), [(8, 4)])
    monkeypatch.setitem(SYSTEMS, "uphill", replace(uphill, version=2))
    page = preview(walkers, number)
    assert [each["value"] for each in page.soup.select("[name=ruling] option")] == ["ruling"]


def test_plain_dice_and_a_blank_npc_need_no_code_of_its_own(walkers, dice):
    walkers.browser("gm").get(walkers.url("cast")).press("Add NPC", {"name": "Guide"})
    assert walkers.campaign.characters.get(true_name="Guide").sheet_state.grit == 2
    dice.load(walkers.gm, [(6, 5)])
    assert "Total 5" in fill(free_roll(walkers), "dice", "Roll", notation="1d6").text


def test_a_house_rule_binds_only_its_campaign(walkers, uphill):
    other = GMFactory(system="uphill").campaign
    walkers.browser("gm").get(walkers.url("settings")).press("Save", {"house-target": "9"})
    walkers.declare(skill="grit")
    assert walkers.browser("gm").get("/queue/").texts("#outlook .chances") == ["25% to make it"]
    assert "A check is made on: 9" in walkers.browser("ana").get(walkers.url("log")).text
    assert other.system.house == uphill.house == {"target": 7}


def test_campaigns_with_one_key_read_their_sheets_through_their_own_parts(uphill, monkeypatch):
    class Titled(type(uphill.wording)):
        def __init__(self, title):
            self.title, self.pages = title, {}

        def face(self, sheet):
            return VisibleSheet((StatGroup(Stat(self.title, str(sheet.grit)), ()),))

    class Defined(System):
        def for_campaign(self, house_rules):
            bound = super().for_campaign(house_rules)
            return replace(bound, wording=Titled(f"Rank {bound.house['target']}"))

    monkeypatch.setitem(SYSTEMS, "uphill", Defined(**vars(uphill)))
    for target in (5, 9):
        gm = GMFactory(system="uphill", house_rules={"target": target})
        page = Visitor(gm.user).get(CharacterFactory(gm=gm, sheet=uphill.forms.blank_sheet()))
        assert page.texts(".stat.heading > span, .stat.heading > b") == [f"Rank {target}", "2"]
        assert "Rules" not in page.texts(".tabs a")


def test_a_system_needs_no_rules_pages_and_no_house_rules(uphill, monkeypatch, tmp_path):
    uphill.wording.pages, uphill.forms.house_form = {}, Form
    monkeypatch.setitem(SYSTEMS, "uphill", replace(uphill, house={}))
    seat = GMFactory(system="uphill")
    gm = Visitor(seat.user)
    assert gm.get(reverse("rules", args=["uphill"])).status == 404
    page = gm.get(seat.campaign).follow("Settings")
    assert "House rules" not in page.text
    assert "Settings saved" in page.press("Save", {"name": "Bare"}).text
    assert copied(seat.campaign, seat.user, tmp_path).name == "Bare"


def test_without_wounds_the_dead_are_revived_on_the_sheet(walkers, uphill):
    characters.set_retired(walkers.gm, walkers.ines, retired=True)
    uphill.engine.is_dead = lambda sheet: True
    with pytest.raises(ActionError, match="Change that on the sheet first"):
        characters.set_retired(walkers.gm, walkers.ines, retired=False)


@pytest.mark.parametrize(
    ("system", "armoury"), [("uphill", {"version": 1, "data": {}}), ("d100", None)]
)
def test_an_archive_has_an_armoury_only_if_its_system_does(uphill, tmp_path, system, armoury):
    gm = GMFactory(system=system)
    export(gm.campaign, tmp_path / "sound.zip")
    files = contents(tmp_path / "sound.zip")
    files["campaign.json"]["armoury"] = armoury
    with pytest.raises(ActionError, match="armoury"):
        import_archive(packed(files, tmp_path / "spoilt.zip"), gm.user, may_copy=True)


def test_an_archive_with_no_armoury_has_no_history_of_one(walkers, tmp_path):
    export(walkers.campaign, tmp_path / "sound.zip")
    files = contents(tmp_path / "sound.zip")
    files["sheet_history.jsonl"][0]["character"] = None
    with pytest.raises(ActionError, match=r"sheet_history.*character"):
        import_archive(packed(files, tmp_path / "spoilt.zip"), walkers.gm.user, may_copy=True)
