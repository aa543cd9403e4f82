import re
from pathlib import Path

import polib
import pytest
from django.urls import reverse
from django.utils import translation

from campaign.table.models import Campaign
from candil import demo
from tests.support.visitor import Visitor

CATALOGUE = Path(__file__).parents[2] / "locale/es/LC_MESSAGES/django.po"
SPANISH = {"headers": {"Accept-Language": "es-ES,es;q=0.9,en;q=0.5"}}


@pytest.fixture(scope="module")
def catalogue():
    return polib.pofile(CATALOGUE)


def test_every_string_is_translated(catalogue):
    assert len(catalogue) > 1000
    assert [entry.msgid for entry in catalogue if not entry.translated()] == []


def test_the_compiled_catalogue_is_up_to_date(catalogue):
    def texts(entries):
        return {
            (e.msgctxt or None, e.msgid): e.msgstr or list(e.msgstr_plural.values())
            for e in entries
        }

    assert texts(polib.mofile(CATALOGUE.with_suffix(".mo"))) == texts(catalogue)


def test_translations_keep_their_placeholders_and_tags(catalogue):
    def marks(text):
        return sorted(re.findall(r"%\(\w+\)s|</?\w+", text))

    pairs = ((e.msgid_plural or e.msgid, e.msgstr or e.msgstr_plural[1]) for e in catalogue)
    assert [english for english, spanish in pairs if marks(english) != marks(spanish)] == []


def test_the_language_follows_the_browser_and_then_the_profile(cast):
    ana = cast.browser("ana")
    assert "Cuerpo 60" in ana.get(cast.ines, **SPANISH).text
    assert "Body 60" in ana.get(cast.ines).text
    assert "Tu cuenta" in ana.get(reverse("profile")).press("Save", {"language": "es"}).text
    assert "Cuerpo 60" in ana.get(cast.ines).text
    ana.get(reverse("profile")).press("Guardar", {"language": "en"})
    assert "Body 60" in ana.get(cast.ines, **SPANISH).text


def test_a_skill_list_typed_in_spanish_reads_in_english(crew):
    gm = crew.browser("gm")
    path, data = gm.get(crew.url("settings")).filled("Save", {"skills": "luchar, Navegación"})
    gm.post(path, data, **SPANISH)
    editor = crew.browser("ana").get(crew.url("new_character"))
    assert editor.texts(".rating label")[6:] == ["Fight", "Navegación"]


def test_the_demo_is_played_and_read_in_spanish(db):
    with translation.override("es"):
        demo.prepare()
    assert Campaign.objects.order_by("pk")[0].name == "Aguas bajas"
    for campaign in Campaign.objects.all():
        gm = Visitor(campaign.members.get(role="gm").user)
        waiting = campaign.intentions.filter(state="pending")
        for place in (*campaign.scenes.all(), *waiting, reverse("log", args=[campaign.slug])):
            assert "Personajes Tiradas Buscar Reglas" in gm.get(place, **SPANISH).text
