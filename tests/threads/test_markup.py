from html import unescape

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from campaign.table.refusal import Refused
from campaign.threads.markup import MAX_LENGTH, render
from campaign.threads.models import Post
from tests.support.visitor import words

TAGS = {"p", "br", "hr", "em", "strong", "s", "a", "code", "pre", "h3", "h4"}
TAGS |= {"blockquote", "ul", "ol", "li"}
PIECES = [
    *"*_`[]()<>!#-+\\\"'&|\n ",
    *["\n\n", "```", "~~", "1. ", "> ", "|-|", "x", "{.card}", "&#58;", "http://a.test"],
    *[
        '<div class="card">',
        "<img src=x>",
        "<table>",
        "<style>",
        " style=x",
        "javascript:",
        "data:",
    ],
]


def parsed(source):
    return BeautifulSoup(render(source), "html.parser")


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("one\ntwo\n\nthree", "<p>one<br>two</p><p>three</p>"),
        ("- Hola.\n- ¿Quién?", "<p>- Hola.<br>- ¿Quién?</p>"),
        ("—Hola —dijo.", "<p>—Hola —dijo.</p>"),
        ("* rope\n* lamp", "<ul><li>rope</li><li>lamp</li></ul>"),
        ("    She *waits*.", "<p>She <em>waits</em>.</p>"),
        ("[Inés]: hush", "<p>[Inés]: hush</p>"),
        ("Silence.\n-", "<p>Silence.<br>-</p>"),
        ("# Dawn", "<h3>Dawn</h3>"),
        ("It ends.Now", "<p>It ends.Now</p>"),
        ("<b>x</b> & 3 < 4", "<p>&lt;b&gt;x&lt;/b&gt; &amp; 3 &lt; 4</p>"),
    ],
)
def test_prose_comes_out_as_it_was_meant(source, html):
    assert render(source).replace("\n", "") == html


@pytest.mark.parametrize(
    "source",
    [
        "[x](javascript:alert(1))",
        "[x](JaVa&#83;cript:alert(1))",
        "<javascript:alert(1)>",
        "[x](data:image/png;base64,AAAA)",
        '<a href="javascript:alert(1)">x</a>',
    ],
)
def test_a_link_runs_nothing(source):
    assert not parsed(source).select("[href]")


def test_an_image_becomes_a_link():
    [link] = parsed("![map](https://a.test/map.png)").select("a, img")
    assert (link.name, link["href"]) == ("a", "https://a.test/map.png")
    assert "nofollow" in link["rel"]


@pytest.mark.parametrize("address", ["http://xn--ib9b.test", "http://a.test/%ED%A0%80%00"])
def test_an_address_shows_as_typed(address):
    assert [link.text for link in parsed(f"<{address}>").select("a")] == [address]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_nothing_typed_makes_a_class_a_style_an_image_or_a_table(source):
    for node in parsed(source).find_all():
        assert node.name in TAGS
        assert set(node.attrs) <= {"href", "title", "rel", "start"}
        assert not node.get("href", "").lower().startswith(("javascript:", "data:"))


def test_a_code_block_s_language_is_no_class():
    assert render("```card\nx\n```").strip() == "<pre><code>x\n</code></pre>"


@pytest.mark.parametrize("mark", ["> ", "* ", "1. "])
def test_twenty_deep_is_whole_and_one_more_is_refused(mark):
    assert words(parsed(mark * 20 + "deep")) == "deep"
    for depth in (21, 30_000):
        with pytest.raises(Refused, match="at most 20 deep"):
            render(mark * depth + "deep")


@pytest.mark.parametrize(
    ("left", "right"),
    [("[", "]"), ("![", ")"), ("[a](", ""), ("*", "*"), ("*a _b ", " b_ a*"), ("`a``", "<")],
)
def test_pathological_text_is_rendered_to_its_end(left, right):
    assert "the end" in render(left * 3000 + "x" + right * 3000 + " the end")


def test_a_post_at_the_limit_is_taken_and_line_breaks_count_once(cast):
    lines = ["é" * 999] * 99 + ["🕯" * 1000]
    cast.browser("ana").get(cast.scene).press("Post", {"body": "\r\n".join(lines)})
    assert len(Post.objects.latest("pk").body) == MAX_LENGTH


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("x" * (MAX_LENGTH + 1), "at most 100,000 characters, and this one has 100,001"),
        (">" * 21 + " deep", "at most 20 deep"),
        ("a\0b", "Null characters"),
    ],
    ids=["long", "deep", "nul"],
)
def test_past_a_limit_every_editor_names_it_and_keeps_the_text(cast, body, cause):
    gm, opening = cast.browser("gm"), Post.objects.get()
    for where, button, values in [
        (cast.scene, "Post", {}),
        (cast.scene, "Preview", {}),
        (cast.url("edit_post", opening), "Save", {}),
        (cast.url("open_scene"), "Open the scene", {"title": "The loft"}),
    ]:
        page = gm.get(where).press(button, values | {"body": body})
        assert cause in page.text
        assert page.texts("textarea") == [body]
    assert (Post.objects.get().body, cast.campaign.scenes.count()) == (opening.body, 1)


def test_a_real_roll_card_pasted_into_a_post_shows_as_text(cast):
    cast.declare()
    cast.browser("gm").get("/queue/").press("Roll")
    scene = cast.browser("ana").get(cast.scene)
    card = " ".join(str(scene.soup.select_one(".card")).split())
    for button in ("Preview", "Post"):
        page = scene.press(button, {"body": card})
        assert len(page.soup.select(".card")) == 1
        assert page.texts(".prose")[-1] == unescape(card)
