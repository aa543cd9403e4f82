import pytest
from playwright.sync_api import expect

from campaign.ledger.verify import Report
from rules.dice import parse
from rules.plain_dice import PlainRoll
from tests.ledger import forgeries, test_format
from tests.ledger.forgeries import text_of, verdict, whole_log

pytestmark = pytest.mark.browser

VERDICTS = """async (texts) => {
  const { verify } = await import("/static/js/log_check.js");
  const { linesOf } = await import("/static/js/log_records.js");
  const verdict = (text) => verify(linesOf(new Blob([text]).stream()));
  return Promise.all(texts.map((text) => verdict(text).catch((f) => [f.number, f.message])));
}"""
VECTORS = """async ({ secret, throws, layer, header }) => {
  const format = await import("/static/js/log_format.js");
  const key = await format.keyOf(secret);
  const salt = await format.derivedSalt(key, "summary");
  return [
    await format.sha256(format.bytes(secret)),
    { summary: salt, detail: await format.derivedSalt(key, "detail") },
    await Promise.all(throws.map((dice) => format.faces(key, dice))),
    await format.commitment("ff".repeat(32), "Inés"),
    await format.commitment(salt, format.canonical(JSON.parse(layer))),
    await format.sha256(format.utf8(format.canonical(header))),
  ];
}"""


def verified(page):
    """The names of the messages that pressing the button brings up."""
    page.get_by_role("button", name="Verify log").click()
    expect(page.locator("[data-says]:visible").first).to_be_visible()
    return [
        message.get_attribute("data-says") for message in page.locator("[data-says]:visible").all()
    ]


def serve(page, text):
    page.route("**/*.jsonl", lambda route: route.fulfill(body=text))


def download(cast):
    return cast.browser("ana").client.get(cast.url("log_jsonl")).getvalue().decode()


def test_both_verifiers_give_the_same_answers(cast, visit):
    page = visit(cast.ana, cast.url("log"))
    known = test_format
    given = {"secret": known.SECRET.hex(), "layer": known.LAYER, "header": known.HEADER}
    dice, faces = map(list, zip(*known.THROWS, strict=True))
    answers = [known.SECRET_HASH, known.SALTS, faces, known.WORDS, known.COMMITMENT, known.HASH]
    assert page.evaluate(VECTORS, given | {"throws": dice}) == answers

    texts = {name: text for name, (text, _fault) in forgeries.cases().items()}
    texts |= dict(forgeries.each_value_changed(whole_log()))
    explained = " ".join(e.get_attribute("data-cause") for e in page.locator("[data-cause]").all())
    for name, found in zip(texts, page.evaluate(VERDICTS, list(texts.values())), strict=True):
        expected = verdict(texts[name])
        if isinstance(expected, Report):
            assert isinstance(name, str)
            assert found.items() <= vars(expected).items(), name
        else:
            assert tuple(found) == expected, name
            assert expected[1] in [*explained.split(), "empty"]


def test_the_browser_remembers_the_head_and_warns_when_it_is_gone(cast, visit):
    page = visit(cast.ana, cast.url("log"))
    assert verified(page) == ["sound", "first"]
    earlier = download(cast)
    cast.roll(PlainRoll(parse("3d6")))
    cast.roll(PlainRoll(parse("1d6")), secret=True)
    assert verified(page) == ["sound", "extends"]
    expect(page.locator(".findings dd")).to_have_text(
        [str(cast.entries.count()), "3", "0", "1", "0"]
    )

    serve(page, earlier)
    for _ in range(2):
        assert verified(page) == ["rewritten", "evidence"]
        expect(page.locator(".alarm:visible")).to_contain_text(cast.entries.last().hash)
    page.get_by_text("What can I do?").click()
    page.get_by_role("button", name="Accept the log").click()
    assert verified(page) == ["sound", "extends"]


def test_a_forged_log_a_short_one_and_another_chain_are_each_named(cast, visit):
    page = visit(cast.ana, cast.url("log"))
    sound = download(cast)
    serve(page, sound.splitlines()[0])
    assert verified(page) == ["not-shown"]
    serve(page, sound.replace("Inés", "Inez"))
    assert verified(page) == ["broken"]
    expect(page.locator(".alarm:visible")).to_contain_text("#1. A name or a reason")
    serve(page, sound)
    assert verified(page) == ["sound", "first"]
    serve(page, text_of(whole_log()))
    assert verified(page) == ["other-chain", "evidence"]


def test_without_storage_it_still_verifies_and_without_webcrypto_it_says_so(cast, visit):
    page = visit(cast.ana, cast.url("log"))
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    assert verified(page) == ["sound", "forgetful"]
    page.add_init_script("delete Crypto.prototype.subtle")
    page.reload()
    expect(page.get_by_role("link", name="Download the log")).to_be_visible()
    expect(page.get_by_role("button", name="Verify log")).to_be_hidden()
