import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import load_workbook

from campaign.archive.roster import actions, reading
from campaign.table.actions import members
from campaign.table.errors import ActionError

CSV = (
    "Name,Type,Body,Speed,Mind,Soul,Played by,Description\n"
    "Nerea <b>,PC,60,65,65,60,Ben,*Tall.*\n"
    "Rat,NPC,5,70,10,10,,\n"
    "Celso,PC,60,65,65,60,Sol,\n"
)


def preview(cast, data):
    page = cast.browser("gm").get(cast.url("cast")).follow("Import characters")
    return page.press("Preview", {"file": SimpleUploadedFile("cast.csv", data)})


def test_a_gm_previews_a_file_and_brings_it_in_once(cast):
    page = preview(cast, CSV.replace("Sol", "").encode())
    assert page.texts(".recruit summary b") == ["Nerea <b>", "Rat", "Celso"]
    assert cast.campaign.characters.count() == 3
    assert "3 characters are ready" in page.press("Import 3 characters").text
    page.press("Import 3 characters")
    assert cast.campaign.characters.count() == 6
    nerea = cast.ben.characters.get(true_name="Nerea <b>")
    assert cast.entries.filter(mentions__character=nerea).count() == 1
    assert cast.browser("ana").get(nerea).texts("#description em") == ["Tall."]
    assert "Rat" not in cast.browser("ana").get(cast.url("cast")).text


def test_faults_are_listed_and_nothing_can_be_brought_in(cast):
    page = preview(cast, CSV.encode())
    assert page.texts(".remarks li") == [
        "Row 4, column G (Played by) “Sol” is not one of these: Gala, Ana, Ben."
    ]
    path, fields = page.filled("Preview", {"file": SimpleUploadedFile("cast.csv", CSV.encode())})
    assert "Nothing was imported" in page.visitor.post(path, fields | {"do": "bring"}).text
    assert cast.campaign.characters.count() == 3
    assert "No row of headings" in preview(cast, b"Dear all,").text


def test_a_refusal_at_a_late_row_undoes_the_earlier_ones(cast):
    members.change_role(cast.gm, cast.spectator, "player")
    roster, logged = reading.read(cast.campaign, CSV.encode()), cast.entries.count()
    members.change_role(cast.gm, roster.recruits[-1].player, "spectator")
    with pytest.raises(ActionError, match="Sol is not a player"):
        actions.create_characters(cast.gm, actions.prepare(cast.gm, roster))
    assert (cast.campaign.characters.count(), cast.entries.count()) == (3, logged)


def test_only_a_gm_gets_there(cast):
    for name in ("roster", "roster_csv", "roster_xlsx"):
        assert cast.browser("ana").get(cast.url(name)).status == 404


@pytest.mark.parametrize("table", ["cast", "crew"])
def test_each_template_reads_back_whatever_the_language(request, table):
    table = request.getfixturevalue(table)
    gm = table.browser("gm").client
    files = [
        gm.get(table.url(name), headers={"Accept-Language": language}).content
        for name in ("roster_csv", "roster_xlsx")
        for language in ("en", "es")
    ]
    for data in files:
        roster = reading.read(table.campaign, data)
        assert not roster.faults
        assert not [warning for warning in roster.warnings if warning.letter]
        assert [(r.is_npc, len(r.state.weapons)) for r in roster.recruits] == [
            (False, 1),
            (True, 1),
        ]
    assert "2 characters are ready" in preview(table, files[2]).press("Import 2 characters").text


def test_a_skill_named_like_a_formula_stays_text(crew):
    crew.campaign.house_rules = {"skills": "=1+1, fight"}
    crew.campaign.save()
    gm = crew.browser("gm").client
    book, text = (gm.get(crew.url(name)).content for name in ("roster_xlsx", "roster_csv"))
    cells = [cell for row in load_workbook(io.BytesIO(book)).active for cell in row if cell.value]
    assert "=1+1" in [cell.value for cell in cells]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    assert b",'=1+1," in text
    for data in (book, text):
        skills = reading.read(crew.campaign, data).recruits[0].state.skills
        assert [skill.value for skill in skills.values()] == [3, 1]
