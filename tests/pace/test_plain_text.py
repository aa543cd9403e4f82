"""What a post means survives in mail, feeds and Discord."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.pace.plain_text import for_discord, for_feed, for_mail
from campaign.threads.markup import render

SITE = "https://candil.test"
IMAGE = "![A lamp](image:7c1f0a52-93d4-4be6-8a10-5e2b6d9c4f37)"


@pytest.mark.parametrize(
    ("typed", "mail", "discord"),
    [
        ("[the map](https://a.test/m_1)", "the map <https://a.test/m_1>", "[the map](https://a.test/m_1)"),
        ("https://a.test/m_1_(b)", "https://a.test/m_1_(b)", "<https://a.test/m_1_(b)>"),
        ("[log](/c/x/)", f"log <{SITE}/c/x/>", f"[log]({SITE}/c/x/)"),
        ("[ftp://a.test](https://b.test)", *["ftp://a.test <https://b.test>"] * 2),
        ("<a_b@a.test>", "a_b@a.test", r"a\_b\@a.test"),
        ("~~He lied.\nTwice.~~", *["~~He lied.~~\n~~Twice.~~"] * 2),
        ("**a** *b* [u]c[/u]", "*a* _b_ _c_", "**a** *b* __c__"),
        ("[quote=Ana]a\nb[/quote]c", *["> Ana:\n> \n> a\n> b\n\nc"] * 2),
        ("> a\n> > b", "> a\n> \n> > b", "> a\n> \n> \\> b"),
        ("3. a\n2. b\n3. c\n   * d", *["3. a\n2. b\n3. c\n  • d"] * 2),
        ("# A\n- Who?\n\n---", "A\n\n- Who?\n\n— — —", "**A**\n\n\\- Who?\n\n— — —"),
        ("a [ooc]away[/ooc]", *["a (Out of character: away)"] * 2),
        (IMAGE, "[image: A lamp]", r"\[image: A lamp\]"),
        ("||a **b**||", "[Spoiler]", r"\[Spoiler\]"),
        ("[spoiler=T][spoiler=U]a[/spoiler][/spoiler]", "[Spoiler: T]", r"\[Spoiler: T\]"),
        (r"\*a\* @everyone <@1>", "*a* @everyone <@1>", r"\*a\* \@everyone \<\@1\>"),
    ],
)  # fmt: skip
def test_marks_keep_their_meaning(typed, mail, discord):
    assert for_mail(render(typed), SITE) == mail
    assert for_discord(render(typed), SITE, 2000) == discord


def test_a_feed_keeps_the_formatting_and_escapes_the_text():
    html = render(f"> ~~<b>~~ [log](/c/x/)\n\n[spoiler=<i>]Hush[/spoiler]\n\n{IMAGE}")
    assert for_feed(html, SITE) == (
        f'<blockquote><p><s>&lt;b&gt;</s> <a href="{SITE}/c/x/">log</a></p></blockquote>'
        "<p><span>[Spoiler: &lt;i&gt;]</span></p><p>[image: A lamp]</p>"
    )


def test_a_cut_closes_its_marks_and_breaks_no_address():
    assert for_discord(render("~~He lied to us all.~~\nb"), SITE, 12) == "~~He lied…~~"
    assert for_mail(render("See https://a.test/long"), SITE, 15) == "See …"


PIECES = ["word ", "🎲", "_", "~~", "**", "\n", "\n\n", "> ", "1. ", "https://a.test/b ", IMAGE]


@given(st.lists(st.sampled_from([*PIECES, "||Hush||"]), max_size=15), st.integers(60, 99))
def test_any_post_fits_its_limit_and_shows_no_spoiler(pieces, limit):
    html = render(" ".join(pieces))
    texts = [for_mail(html, SITE, limit), for_discord(html, SITE, limit)]
    assert all(len(text.encode("utf-16-le")) <= 2 * limit for text in texts)
    assert "Hush" not in "".join([*texts, for_feed(html, SITE)])
