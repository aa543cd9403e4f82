import json
from copy import deepcopy

import pytest

from tests.ledger.forgeries import leaves, other_than, rehashed
from tests.support.verifier import LAYERS, Broken, digest, encode, salt_of, verify

READERS = ("gm", "ana", "spectator", "anonymous")


def test_every_readers_log_verifies(cast, played, records):
    last = cast.entries.last()
    for role in READERS:
        verify(records(role), head=(last.number, last.hash))
        assert [record["hash"] for record in records(role)] == [e.hash for e in cast.entries]


def test_the_records_on_a_players_pages_verify(cast, played, records):
    ana = cast.browser("ana")
    pages = [ana.get(entry) for entry in cast.entries]
    shown = [json.loads(page.soup.select_one("details pre").get_text()) for page in pages]
    verify(shown)
    assert shown == records("ana")


def test_a_change_to_any_one_value_is_caught(played, records):
    log, missed = records("gm"), []
    found = list(leaves(log))
    assert {path[1] for path, _value in found} == {"hash", "header", *LAYERS}
    for path, value in found:
        holder = log
        for step in path[:-1]:
            holder = holder[step]
        holder[path[-1]] = other_than(value)
        try:
            verify(log)
            missed.append(path)
        except Broken:
            pass
        holder[path[-1]] = value
    assert missed == []
    verify(log)


def drop(log, at):
    del log[at]


def swap(log, at):
    log[at - 1], log[at] = log[at], log[at - 1]


def repeat(log, at):
    log.insert(at, deepcopy(log[at]))


def better_die(log, at):
    log[at]["detail"]["content"]["dice"][0]["face"] = 1


def other_secret(log, at):
    log[at]["detail"]["content"]["secret"] = "00" * 32
    for name in ("summary", "detail"):
        log[at][name]["salt"] = salt_of(bytes(32), name)


def other_salt(log, at):
    log[at]["summary"]["salt"] = "00" * 32


def words_cut_short(log, at):
    words = next(iter(log[at]["summary"]["words"].values()))
    words["salt"], words["text"] = (
        words["salt"] + words["text"][0].encode().hex(),
        words["text"][1:],
    )


@pytest.mark.parametrize(
    ("forge", "fault", "fault_once_rehashed"),
    [
        (drop, "out of sequence", "not promised"),
        (swap, "out of sequence", "not promised"),
        (repeat, "out of sequence", "not promised"),
        (better_die, "wrong detail", "dice are not the secret's"),
        (other_secret, "wrong summary", "not promised"),
        (other_salt, "wrong summary", "salt is not the secret's"),
        (words_cut_short, "not 32 bytes", "not 32 bytes"),
    ],
)
def test_a_forged_roll_is_caught(played, records, forge, fault, fault_once_rehashed):
    log = records("gm")
    forge(log, played["open"].number)
    with pytest.raises(Broken, match=fault):
        verify(log)
    with pytest.raises(Broken, match=fault_once_rehashed):
        verify(rehashed(log))


def test_a_header_rehashed_alone_breaks_the_chain(played, records):
    log = records("anonymous")
    record = log[played["secret"].number]
    record["header"]["time"] = "2001-01-01T00:00:00Z"
    record["hash"] = digest(encode(record["header"]))
    with pytest.raises(Broken, match="broken chain"):
        verify(log)


def test_a_history_rewritten_or_cut_short_is_caught_only_by_a_head_kept(played, records):
    log = records("gm")
    head = (len(log) - 1, log[-1]["hash"])
    forged = deepcopy(log)
    forged[played["open"].number]["summary"]["content"]["outcome"] = "failure"
    for history in (rehashed(forged), log[:-1]):
        verify(history)
        with pytest.raises(Broken, match="head is gone"):
            verify(history, head)
