import json

import pytest

from campaign.ledger.append import EntryContent, EntrySpec, append
from campaign.ledger.models import Words
from campaign.threads import actions as threads
from tests.support.verifier import LAYERS, salt_of, verify

TABLE = ("ana", "ben", "spectator", "anonymous")
TYPED = ("Inés", "The stranger", "Pistol", "force the door", "rotten frame", "the sluice")


def layers(log, played):
    return {
        what: [name for name in LAYERS if name in log[entry.number]]
        for what, entry in played.items()
    }


def test_each_reader_gets_their_layers(played, records):
    visibilities = [records("ana")[e.number]["header"]["visibility"] for e in played.values()]
    assert visibilities == ["open", "sealed", "open", "secret", "private", "private"]
    assert layers(records("gm"), played) == {what: list(LAYERS) for what in played}
    for role in TABLE:
        assert layers(records(role), played) == {
            "open": ["summary", "detail"],
            "sealed": ["summary"],
            "choice": ["summary", "detail"],
            "secret": [],
            "private": [],
            "private and sealed": [],
        }


def test_sharing_a_post_shares_its_private_entries_but_breaks_no_seal_or_secret(played, records):
    threads.share(played["private"].post)
    threads.share(played["secret"].post)
    got = layers(records("ana"), played)
    assert got["private"] == ["summary", "detail"]
    assert got["private and sealed"] == ["summary"]
    assert got["secret"] == []


def test_a_choice_refers_to_the_roll_that_left_it(played, records):
    header = records("ana")[played["choice"].number]["header"]
    assert (header["type"], header["refers"]) == ("choice", played["sealed"].number)


def test_an_open_secret_does_not_give_the_salt_of_effects(played, records):
    log = records("gm")
    salts = {record["effects"]["salt"] for record in log}
    secrets = [bytes.fromhex(record["detail"]["content"]["secret"]) for record in log]
    assert len(salts) == len(log)
    assert not salts & {salt_of(secret, name) for secret in secrets for name in LAYERS}


def test_free_text_is_kept_beside_the_log_and_never_in_it(cast, played):
    stored = json.dumps(list(cast.entries.values()), default=str, ensure_ascii=False)
    assert [text for text in TYPED if text in stored] == []
    assert set(Words.objects.values_list("text", flat=True)) >= set(TYPED)
    names = Words.objects.filter(text="Inés").values_list("digest", flat=True)
    assert len(set(names)) == len(names) > 1


def test_bare_text_is_refused_and_logs_nothing(cast):
    before = cast.entries.count()
    with pytest.raises(ValueError, match="only codes"):
        append(
            EntrySpec("adjust", "renamed", cast.gm), EntryContent(summary={"former": "Inés Roldán"})
        )
    assert cast.entries.count() == before


@pytest.mark.parametrize(
    "strike", [lambda words: words.delete(), lambda words: words.update(text="sound frame")]
)
def test_words_removed_or_altered_read_as_struck_out(cast, played, records, strike):
    strike(Words.objects.filter(text="rotten frame"))
    page = cast.browser("ana").get(played["open"])
    assert "+10 [removed]" in page.text
    assert "frame" not in page.text
    verify(records("ana"))
