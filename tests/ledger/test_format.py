"""The known answers are those of docs/development/roll-log.md. They must never change."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.ledger import format
from tests.support import verifier

SECRET = bytes(range(32))
SECRET_HASH = "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd"
SALTS = {
    "summary": "175c353c5b6f762b3e6593e0a344c8ff5871d8f6f1ea36ef5605c445bfcb856b",
    "detail": "d5328b93909d624324ec5cae3e3028c79c047c51b5ae6aacdb1a5b998a324a78",
}
THROWS = [
    ([100] * 10, [51, 84, 65, 73, 71, 90, 14, 18, 47, 64]),
    ([6, 6, 20, 4], [5, 2, 5, 1]),
    # Such a die rejects nearly half of all numbers, the stream's first among them.
    ([2**31 + 1] * 3, [604910384, 579500865, 1489899971]),
]
WORDS = "7925be5b52fe75e4d9c8ba9b41515c978e17b0e63f9163662960351f3f62d406"
LAYER = (
    f'{{"actor":{{"name":{{"words":"{WORDS}"}}}},"attempt":1,'
    '"modifiers":[{"value":-10}],"post":null,"sealed":false}'
)
COMMITMENT = "b88201925710efcab996fc9b264e95f89f70604942a043370bdfe8b740f9d334"
HEADER = {
    "format": 1,
    "number": 0,
    "time": "2026-01-02T03:04:05Z",
    "type": "start",
    "visibility": "open",
    "refers": None,
    "previous": None,
    "summary": "1" * 64,
    "detail": "2" * 64,
    "effects": "3" * 64,
    "next_secret": "4" * 64,
}
HASH = "401f901b1c444916e0151fd9ee4b090c8d2fdf2902d61255dfead30c631769dc"


def thrown(secret, dice):
    source = format.DerivedDice(secret)
    return [source.roll(sides) for sides in dice]


def test_a_secret_has_its_known_hash_and_salts():
    assert format.sha256(SECRET) == SECRET_HASH
    for layer, salt in SALTS.items():
        assert format.derived_salt(SECRET, layer).hex() == verifier.salt_of(SECRET, layer) == salt


@pytest.mark.parametrize(("dice", "faces"), THROWS)
def test_a_secret_has_its_known_dice(dice, faces):
    assert thrown(SECRET, dice) == verifier.faces(SECRET, dice) == faces


def test_a_layer_has_its_known_encoding_and_commitment():
    layer = {
        "sealed": False,
        "post": None,
        "modifiers": [{"value": -10}],
        "attempt": 1,
        "actor": {"name": {"text": "Inés"}},
    }
    bare = format.without_text(layer, lambda text: format.commitment(b"\xff" * 32, text.encode()))
    assert format.canonical(bare) == verifier.encode(bare) == LAYER.encode()
    assert format.commitment(bytes.fromhex(SALTS["summary"]), LAYER.encode()) == COMMITMENT
    assert format.with_text(bare, {WORDS: "Inés"}.get) == layer | {"actor": {"name": "Inés"}}


def test_a_header_has_its_known_hash():
    assert format.sha256(format.canonical(HEADER)) == HASH


def test_the_documentation_gives_the_same_answers():
    page = (Path(__file__).parents[2] / "docs/development/roll-log.md").read_text(encoding="utf-8")
    answers = [SECRET.hex(), SECRET_HASH, *SALTS.values(), WORDS, LAYER, COMMITMENT, HASH]
    answers += [verifier.encode(HEADER).decode(), *(json.dumps(f)[1:-1] for _dice, f in THROWS)]
    assert [answer for answer in answers if answer not in page] == []


@given(st.binary(min_size=32, max_size=32), st.lists(st.integers(1, 2**32), max_size=30))
def test_the_verifier_throws_the_same_dice(secret, dice):
    assert thrown(secret, dice) == verifier.faces(secret, dice)


CODES = st.text("az09_+-").filter(lambda code: code not in ("text", "words"))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(1 - 2**53, 2**53 - 1) | CODES,
    lambda inner: st.lists(inner) | st.dictionaries(CODES, inner),
    max_leaves=10,
)


@given(VALUES)
def test_sorted_compact_json_is_the_canonical_encoding(value):
    assert format.canonical(format.without_text(value, str)) == verifier.encode(value)


@pytest.mark.parametrize("value", [1.0, "Inés", "two words", "code\n", {"A key": 1}])
def test_a_float_or_bare_text_is_refused(value):
    with pytest.raises(ValueError, match="only codes"):
        format.without_text({"facts": [value]}, str)


def test_a_fact_cannot_pass_for_words():
    with pytest.raises(ValueError, match="lone `words`"):
        format.without_text({"facts": {"words": "abc"}}, str)


@pytest.mark.parametrize("sides", [0, -6, 2**32 + 1])
def test_an_impossible_die_is_refused(sides):
    with pytest.raises(ValueError, match="no die has"):
        thrown(SECRET, [sides])
