import csv
import io
import json

import pytest

from campaign.ledger import download
from campaign.ledger.verify import verify
from campaign.play.actions import characters, mending
from campaign.table.models import Viewer
from campaign.views.log.csv_rows import escape_formula
from rules.dice import parse
from rules.engine import Modifier, Text
from rules.plain_dice import PlainRoll
from tests.support.cast import sheet


def fetched(cast, role, suffix):
    visitor = cast.browser(role)
    link = visitor.get(cast.url("log")).soup.select_one(f'a[href$=".{suffix}"]')
    response = visitor.client.get(link["href"])
    assert response.streaming
    assert response["Content-Disposition"].startswith("attachment")
    assert "private" in response["Cache-Control"]
    return response.getvalue().decode()


def rows(cast, role):
    text = fetched(cast, role, "csv")
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:], newline="")))


@pytest.mark.parametrize("role", ["gm", "ana", "spectator"])
def test_each_reader_downloads_their_own_log(cast, played, records, role, monkeypatch):
    monkeypatch.setattr(download, "BATCH_SIZE", 3)
    lines = fetched(cast, role, "jsonl").splitlines()
    assert [json.loads(line) for line in lines] == records(role)
    report = verify(lines, head=cast.entries.last().hash)
    assert report.hidden == (0 if role == "gm" else 3)
    assert [row["Hash"] for row in rows(cast, role)] == [entry.hash for entry in cast.entries]


def test_an_outsider_downloads_nothing(cast):
    outsider = cast.browser("outsider")
    assert {outsider.get(cast.url(name)).status for name in ("log_jsonl", "log_csv")} == {404}


def test_a_true_name_is_nowhere_in_a_players_downloads(cast, played):
    for suffix in ("jsonl", "csv"):
        text = fetched(cast, "ana", suffix)
        assert "The stranger" in text
        assert [word for word in ("Eusebio", "Marrow", "the sluice") if word in text] == []
    assert verify(fetched(cast, "ana", "jsonl").splitlines()).sealed > 0


def test_a_log_that_was_mended_and_opened_verifies(cast, played):
    slippery = (Modifier(-30, reason=Text("slippery")),)
    mending.mend(cast.gm, played["sealed"], lambda case: case.void(), "Wrong target")
    mending.mend(cast.gm, played["open"], lambda case: case.correct(slippery), "It had rained")
    mending.open_rolls(cast.gm)
    for role in ("gm", "ana"):
        report = verify(fetched(cast, role, "jsonl").splitlines())
        assert (report.mended, report.sealed) == (2, 0)
    assert report.effects == 0
    assert "It had rained" in rows(cast, "ana")[played["open"].number]["Notes"]


def test_a_download_ends_where_the_log_did_when_it_began(cast, monkeypatch):
    monkeypatch.setattr(download, "BATCH_SIZE", 2)
    length, parts = cast.entries.count(), download.json_lines(Viewer.of(cast.ana))
    first = next(parts)
    cast.roll(PlainRoll(parse("1d6")))
    assert verify((first + "".join(parts)).splitlines()).entries == length


def test_no_words_break_a_line(cast):
    cast.roll(PlainRoll(parse("1d6"), purpose=Text("one\u2028two\x85three\r\nfour")))
    assert verify(fetched(cast, "ana", "jsonl").splitlines()).entries == cast.entries.count()


def test_the_spreadsheet_says_in_words_what_the_reader_may_know(cast, played):
    hers, gms = rows(cast, "ana"), rows(cast, "gm")
    check, shot, secret = (played[name].number for name in ("open", "sealed", "secret"))
    said = [hers[check][name] for name in ("Scene", "Character", "Intention", "Outcome")]
    assert said == ["The mill", "Inés", "force the door", "Success"]
    assert hers[check]["Dice"].startswith("37")
    assert "rotten frame +10" in hers[check]["Modifiers"]
    assert (hers[shot]["Visibility"], hers[shot]["Dice"]) == ("Dice hidden", "")
    assert (hers[secret]["Description"], hers[secret]["Scene"]) == ("The GM rolled in secret", "")
    assert "GM only" not in hers[shot]
    assert gms[shot].pop("GM only")
    assert gms[shot] == hers[shot]


def test_a_name_is_no_formula(cast):
    characters.pregenerate(cast.gm, '=HYPERLINK("x")', sheet(), cast.ben)
    row = rows(cast, "ana")[-1]
    assert row["Character"] == '\'=HYPERLINK("x")'
    assert row["Description"].startswith("'=")


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        *((f"{sign}1", f"'{sign}1") for sign in "=+-@＝"),
        ("\t\r =1", "'=1"),
        ("a;=1", "a;'=1"),
        ("a\n@b", "a\n'@b"),
        ("frame +10, 2-1=1", "frame +10, 2-1=1"),
    ],
)
def test_whatever_could_start_a_formula_is_neutralised(cell, written):
    assert escape_formula(cell) == written
