import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.threads.merging import merge, union

LINES = st.lists(st.sampled_from([*"abcdef", ""]), max_size=7)
SIDES = st.sampled_from([None, "mine", "theirs", "both"])


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "merged"),
    [
        ("a b c", "A b c", "a b C", "A b C"),
        ("a b c", "A b c", "a B c", "A B c"),
        ("a b c", "a c", "a b c d", "a c d"),
        ("a b", "a b x", "a b y", "a b y x"),
        ("a b", "a b y x", "a b y", "a b y x"),
        ("a b c", "a B c x", "a B c", "a B c x"),
        ("a b", "a x b", "a B", "a x B"),
        ("a b", "a b x", "a B", "a B x"),
        ("a  b  c", "A  b  C", "a  B  c", "A  B  C"),
        ("a b c", "a X c", "a Y c", None),
        ("a b c", "a c", "a Y c", None),
        ("a b c d", "a b x c d", "a d", None),
        ("", "x", "y", None),
    ],
)
def test_changes_to_different_lines_merge_and_to_the_same_do_not(base, mine, theirs, merged):
    texts = (text.replace(" ", "\n") for text in (base, mine, theirs))
    assert merge(*texts) == (merged and merged.replace(" ", "\n"))


@pytest.mark.parametrize(
    ("side", "kept"), [("mine", "X"), ("theirs", "Y"), ("both", "Y\nX")], ids=str
)
def test_a_preference_settles_only_the_lines_in_dispute(side, kept):
    merged = merge("a\nb\nc\nd\ne", "A\nb\nX\nd\ne", "a\nb\nY\nd\nE", side)
    assert merged == f"A\nb\n{kept}\nd\nE"


@given(LINES, LINES, LINES)
def test_no_new_line_is_dropped_unless_a_side_is_preferred(base, mine, theirs):
    texts = ["\n".join(lines) for lines in (base, mine, theirs)]
    for merged in (merge(*texts, "both"), merge(*texts)):
        assert merged is None or {*mine, *theirs} - {*base, ""} <= set(merged.split("\n"))


@given(LINES, LINES, SIDES)
def test_one_edit_alone_is_taken_as_it_is(base, edited, side):
    was, now = "\n".join(base), "\n".join(edited)
    assert merge(was, now, was, side) == merge(was, was, now, side) == now
    assert merge(was, now, now, side) == now


@given(LINES, LINES)
def test_a_union_has_every_line_of_both(one, other):
    assert {*one, *other} - {""} <= set(union("\n".join(one), "\n".join(other)).split("\n"))


def test_a_union_does_not_shuffle_unlike_texts_together():
    assert union("One.\n\nTwo.", "Red.\n\nBlue.") == "One.\n\nTwo.\n\nRed.\n\nBlue."


def test_no_merge_moves_words_out_of_a_passage():
    base = "Hello.\n[private=Ben]\nA key.\nA map.\n[/private]"
    added = base.replace("A map.", "I killed him.\nA map.")
    assert merge(base, added, "Hello.\nA key.\nA map.") is None
    one, other = (f"[private={who}]\nFor {who}.\n[/private]" for who in ("Ana", "Ben"))
    assert union(one, other) == f"{one}\n\n{other}"


def test_long_texts_with_nothing_in_common_take_bounded_time():
    base, mine, theirs = (
        "\n".join(str(n * step % 97) for n in range(30_000)) for step in (1, 5, 11)
    )
    began = time.process_time()
    assert merge(base, mine, theirs, "both")
    assert time.process_time() - began < 10
