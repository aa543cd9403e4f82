import re
from pathlib import Path

import pytest
from django.conf import settings
from django.contrib.staticfiles import finders
from django.test import Client

from campaign.table.errors import ActionError
from campaign.threads.markup import parse, plain, render, story_only
from campaign.threads.names import NameMatch, Names
from campaign.threads.passages import CLOSE, OPEN

SLOT = f"{OPEN}0{CLOSE}"
NOTE = 'class="ooc-note" role="note"'
SPOILER = '<details class="spoiler"><summary>{}</summary>{}</details>'
QUOTE = '<blockquote><p class="quoted"><cite>{}</cite></p>{}</blockquote>'


def flat(html):
    return html.replace("\n", "")


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("[B]a[/b] [i]b[/I]", "<p><strong>a</strong> <em>b</em></p>"),
        ("[u]a[/u][s]b[/s](c)", "<p><u>a</u><s>b</s>(c)</p>"),
        ("[u]\na\nb\n\n* c\n[/u]", "<p><u>a<br>b</u></p><ul><li><u>c</u></li></ul>"),
        ("[u]a *b[/u] c*", "<p><u>a <em>b</em></u><em> c</em></p>"),
        ("[u]_¡a!_[/u]", "<p><u><em>¡a!</em></u></p>"),
        ("[b]a [/i] [quote]b", "<p>[b]a [/i] [quote]b</p>"),
        ("[u][u]a[/u]", "<p>[u]<u>a</u></p>"),
        ("\\[b]a[/b]", "<p>[b]a[/b]</p>"),
        ("[u]`[/u]`[/u]", "<p><u><code>[/u]</code></u></p>"),
        ("[code][b]*a*[/b][/CODE]", "<p><code>[b]*a*[/b]</code></p>"),
        (
            "[quote]```\n[/quote]\n```[/quote]",
            "<blockquote><pre><code>[/quote]</code></pre></blockquote>",
        ),
        (
            "[quote=Íñigo M.]* a\n* b[/quote]c",
            QUOTE.format("Íñigo M.", "<ul><li>a</li><li>b</li></ul>") + "<p>c</p>",
        ),
        ('[QUOTE="<A> [2]"]- Hola[/QUOTE]', QUOTE.format("&lt;A&gt; [2]", "<p>- Hola</p>")),
        (
            "[quote=A][quote=B]# a[/quote]b[/quote]",
            QUOTE.format("A", QUOTE.format("B", "<h3>a</h3>") + "<p>b</p>"),
        ),
        ("a [spoiler]b[/spoiler] c", f"<p>a </p>{SPOILER.format('…', '<p>b</p>')}<p>c</p>"),
        ("[spoiler=T]a\n\nb[/spoiler]", SPOILER.format("T", "<p>a</p><p>b</p>")),
        (
            "* [spoiler]a\n\nb[/spoiler]",
            f"<ul><li>{SPOILER.format('…', 'a')}</li></ul>{SPOILER.format('…', '<p>b</p>')}",
        ),
        ("a [ooc]b[/ooc] c", f"<p>a <span {NOTE}>b</span> c</p>"),
        ("a\n\n[ooc]b[/ooc]", f"<p>a</p><div {NOTE}><p>b</p></div>"),
        (f"[u]a {SLOT}\n\n{SLOT}\n\nb[/u]", f"<p><u>a {SLOT}</u></p><p>{SLOT}</p><p><u>b</u></p>"),
    ],
)
def test_tags_come_out_as_they_were_meant(source, html):
    assert flat(render(source)) == html


def test_a_slot_is_no_part_of_an_address():
    assert render(f"https://a.test/{SLOT}").endswith(f">https://a.test/</a>{SLOT}</p>\n")


def test_tags_count_towards_the_depth():
    def nested(lists):
        return "[quote][spoiler]" * 5 + "* " * lists + "deep" + "[/spoiler][/quote]" * 5

    assert plain(render(nested(10))).endswith("deep")
    with pytest.raises(ActionError, match="at most 20 levels deep"):
        render(nested(11))


def test_a_post_of_very_short_lines_is_taken_up_to_a_limit():
    assert render("—Sí, sí.\n\n" * 10_000).count("<p>") == 10_000
    with pytest.raises(ActionError, match="too much formatting"):
        render("a\n\n" * 13_000)


def test_a_short_text_cannot_make_a_vast_page():
    with pytest.raises(ActionError, match="too much formatting"):
        render(f"[url=https://a.test/{'x' * 1900}]" + "a\n\n" * 2000 + "[/url]")


@pytest.mark.parametrize(
    ("source", "story"),
    [
        ("She runs [ooc]how *far*?[/ooc].", "She runs."),
        ("She [ooc]a[/ooc]runs", "She runs"),
        ("a\n\n[ooc]b\n[ooc]c[/ooc]\nd[/ooc]\ne", "a\n\ne"),
        ("[quote][ooc]a[/ooc][/quote]", ""),
        ('`<div class="ooc-note">` a', '`<div class="ooc-note">` a'),
    ],
)
def test_the_story_has_no_notes(source, story):
    assert flat(story_only(render(source))) == flat(render(story))


def test_plain_words_are_kept_apart():
    html = render("[quote=Ana]a & b[/quote]c[b]d[/b]\ne[spoiler=T]f[/spoiler]")
    assert plain(html) == "Ana\na & b\ncd\ne\nT\nf"


class Cast(Names):
    def __init__(self):
        names = ["Íñigo Muñoz", "Ana", "Ana María", "Dr. O'Hara", "bo_b"]
        self.everyone = [NameMatch(name, key, (key,)) for key, name in enumerate(names)]


@pytest.mark.parametrize(
    ("source", "drawn", "told"),
    [
        ("¿@Íñigo Muñoz?", ["@Íñigo Muñoz"], {"Íñigo Muñoz"}),
        ("_@INIGO_ runs", ["@INIGO"], {"Íñigo Muñoz"}),
        ("@I\u0301n\u0303igo's", ["@I\u0301n\u0303igo"], {"Íñigo Muñoz"}),
        ("@ana  maria, @Ana Marí", ["@ana  maria", "@Ana"], {"Ana María", "Ana"}),
        ("@dr. o'hara.@bo_b", ["@dr. o'hara", "@bo_b"], {"Dr. O'Hara", "bo_b"}),
        ("@Anabel @ana_b @ Ana \\@Ana", [], set()),
        ("x@ana.test x_@ana.test `@Ana` https://a.test/@Ana", [], set()),
        ("[@Ana](/x) [url=/x]@Ana[/url]", [], set()),
        ("[quote]@Ana[/quote]\n> @inigo\n@bo_b", ["@Ana", "@inigo", "@bo_b"], {"bo_b"}),
        ("[ooc]@Ana[/ooc]", ["@Ana"], {"Ana"}),
    ],
)
def test_mentions(source, drawn, told):
    rendered = parse(source, Cast())
    assert re.findall('"mention">(.*?)<', rendered.html) == drawn
    assert {named.name for named in rendered.mentions} == told


def test_every_language_has_its_labels():
    css = Path(finders.find("css/components/prose.css")).read_text()
    labelled = re.findall(r"\.prose:lang\((\w+)\) \{ --spoiler: .+; --ooc-note: .+; \}", css)
    assert {"en", *labelled} == {code for code, _name in settings.LANGUAGES}


@pytest.mark.parametrize("language", ["en", "es"])
def test_the_help_page_draws_each_construct_for_anyone(db, language):
    page = Client().get("/formatting/", headers={"accept-language": language}).text
    for drawn in ("spoiler", "ooc-note", "mention", "quoted", "passage"):
        assert f'class="{drawn}"' in page
    assert "[private=Inés]" in page
    assert "/images/" not in page
