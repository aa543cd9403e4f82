import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.play.actions import characters, posting
from campaign.table.errors import ActionError
from campaign.table.models import Viewer
from campaign.threads import actions as threads
from campaign.threads import composition, markup, passages, post_text
from campaign.threads.models import Post, Recipients, Voice
from tests.support.cast import sheet


def narrate(cast, body, *only):
    return threads.write(cast.gm, cast.scene, body, Voice.NARRATOR, *only)


def html(post, member):
    post.refresh_from_db()
    return post_text.html_for([post], Viewer.of(member))[post.pk]


AROUND = [
    ("Rain. § Wind.", "Rain. Wind."),
    ("Rain §.", "Rain."),
    ("Rain.\n\n§\n\nWind.", "Rain.\n\nWind."),
    ("Rain.\n§\nWind.", "Rain.\nWind."),
    ("§\n\nRain.", "Rain."),
    ("Rain. § §", "Rain."),
    ("Rain (§) and wind.", "Rain and wind."),
    ("Rain **§** and wind.", "Rain and wind."),
    ("*Rain §* and wind.", "*Rain* and wind."),
    ("* Rain\n* §\n* Wind", "* Rain\n* Wind"),
    ("1. Rain\n2. §", "1. Rain"),
    ("Rain.\n\n> §", "Rain."),
    ("—Rain.\n—§\n—Wind.", "—Rain.\n—Wind."),
    ("Rain. [spoiler]§[/spoiler]", "Rain."),
    ("Rain.\n\n[quote=Inés]\n§\n[/quote]", "Rain."),
    ("`Rain §`", "`Rain`"),
]


def test_other_readers_get_the_post_as_if_the_passage_was_never_typed(cast):
    for typed, without in AROUND:
        post = narrate(cast, typed.replace("§", "[private=Inés]Hush.[/private]"))
        assert html(post, cast.ben) == markup.parse(without).html
        assert post_text.source_for(post, Viewer.of(cast.ben)) == without
        assert "Only for Inés</small> Hush." in html(post, cast.ana).replace("<p>", "")


def test_one_recipient_learns_nothing_of_another_s_passage(cast):
    hers = "[private=Inés]A key.[/private]"
    both = narrate(cast, f"Rain.\n\n[private=Tomás]A knife.\n\nA rope.[/private]\n\n{hers} Wind.")
    assert html(both, cast.ana) == html(narrate(cast, f"Rain.\n\n{hers} Wind."), cast.ana)
    assert "A rope." in html(both, cast.ben)
    assert "key" not in html(both, cast.ben)


SLIPS = [
    "[private=Inés]Hush.",
    "[private=Inés]Hush.[private]",
    "[private=Inés]Hush.[/privte]",
    "[privte=Inés]Hush.[/private]",
    "[privte=Inés]Hush.[/privte]",
    "[private Inés]Hush.",
    "[private: Inés]Hush.[/private]",
    "[private=Inés Hush.",
    "private=Inés]Hush./private]",
    "{private=Inés}Hush.{/private}",
    "<private>Hush.</private>",
    "[prívate=Inés]Hush.",
    "[secret=Inés]Hush.[/secret]",
    "[susurro=Inés]Hush.[/susurro]",
    "[private=Inés]Hush.[private=Tomás]More.[/private][/private]",
    "[private=Inez]Hush.[/private]",
    "[private=Inés, Tomsa]Hush.[/private]",
    "[private=The stranger]Hush.[/private]",
    "[private=Sol]Hush.[/private]",
    "[private=Inés] [/private]",
]


def test_a_slip_in_a_tag_or_a_name_posts_nothing(cast):
    for typed in SLIPS:
        with pytest.raises(ActionError):
            narrate(cast, f"Rain. {typed}")
    assert Post.objects.count() == 1


@pytest.mark.parametrize(
    "typed",
    [
        "A private (and quiet) word, in a [pirate] voice.",
        "[private](https://example.org/?private=1)",
        r"Write \[private=Name]this\[/private].",
        "[quote=Ana]A note.[/quote] [b]Private[/b] Ryan",
    ],
)
def test_ordinary_prose_is_not_taken_for_a_passage(typed):
    assert passages.split_strict(typed).public == typed


@pytest.mark.parametrize(
    "tag",
    [
        "private=Íñigo Muñoz",
        "PRIVADO= inigo  munoz ",
        "private=@inigo",
        "nota=ben",
        "note=Inés y Íñigo",
    ],
)
def test_names_are_taken_as_people_type_them(cast, tag):
    characters.pregenerate(cast.gm, "Íñigo Muñoz", sheet(), cast.ben)
    post = narrate(cast, f"Rain. [{tag}]¿Qué? 🎲[/private]")
    assert "¿Qué? 🎲" in html(post, cast.ben)
    assert "Qué" not in html(post, cast.spectator)


def test_a_name_that_two_share_is_refused(cast):
    for name in ("Mara Vell", "Mara Oss"):
        characters.pregenerate(cast.gm, name, sheet(), cast.ben)
    with pytest.raises(ActionError, match="Mara Vell, Mara Oss"):
        narrate(cast, "Rain. [private=Mara]Hush.[/private]")


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from([*"*_`>[]()\n\\ -a", "\n\n", "```", "[b]", "[/b]", "§"]), max_size=14)
)
def test_no_markup_around_a_passage_publishes_it(parts):
    typed = "".join(parts).replace("§", "[private]Hush[/private]")
    try:
        split = passages.split_strict(typed)
    except ActionError:
        return
    assert "Hush" not in markup.parse(split.public).html


def test_a_passage_follows_its_character_to_a_new_player(cast):
    post = narrate(cast, "Rain. [private=Inés]Hush.[/private]")
    characters.hand_to(cast.gm, cast.ines, cast.ben)
    assert ("Hush" in html(post, cast.ana), "Hush" in html(post, cast.ben)) == (False, True)


def test_a_player_s_passage_with_no_name_is_for_the_gms(cast):
    body = "She waits. [private]I palm it.[/private]"
    post = posting.publish(cast.ana, cast.scene, body, cast.ines)
    assert ["palm" in html(post, m) for m in (cast.ana, cast.gm, cast.ben)] == [True, True, False]
    assert composition.preview(Viewer.of(cast.ana), body) == html(post, cast.ana)


def test_a_post_of_passages_alone_is_hidden_and_names_no_other_recipient(cast):
    post = narrate(cast, "[private=Inés]A key.[/private]\n[private=Tomás]A knife.[/private]")
    assert cast.browser("spectator").get(post).status == 404
    [seen] = cast.browser("ana").get(post).texts(f"#post-{post.uuid}")
    assert "A key." in seen
    assert "Tomás" not in seen


def test_a_passage_for_someone_who_cannot_see_the_post_is_refused(cast):
    with pytest.raises(ActionError, match="Tomás, who cannot see"):
        narrate(cast, "Rain. [private=Tomás]Hush.[/private]", Recipients.of(cast.ines))


def test_an_edit_cannot_leave_others_an_empty_post(cast):
    post = narrate(cast, "Rain.")
    with pytest.raises(ActionError, match="empty post"):
        threads.edit(cast.gm, post, "[private=Inés]Rain.[/private]")


def test_a_passage_cannot_hide_in_words_that_all_readers_get(cast):
    hidden = "[private]steal it[/private]"
    with pytest.raises(ActionError, match="only in the text of a post"):
        cast.declare(hidden)
    with pytest.raises(ActionError, match="only in the text of a post"):
        posting.answer(cast.ana, cast.declare(), hidden)
    post = posting.publish(cast.ana, cast.scene, f"She waits. {hidden}", cast.ines)
    assert posting.take_as_intention(cast.gm, post).text == "She waits."
    posting.revise(cast.ana, post, f"She runs. {hidden}", None)
    assert posting.take_as_intention(cast.gm, post).text == "She runs."
    assert "steal it" in cast.browser("gm").get(post.intention).text
