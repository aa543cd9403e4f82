"""Names, numbers and stored texts read correctly in each reader's language."""

from dataclasses import replace
from urllib.parse import urlencode

import pytest
from django.http import QueryDict
from django.template import Context, Template
from django.utils import translation

from campaign.play.actions import characters, posting
from campaign.play.board import Board
from campaign.threads.models import Voice
from rules.d100.initiative import Initiative
from rules.d100.plug import strings as d100_strings
from rules.d100.plug import terms as d100_terms
from rules.engine import Text
from rules.plug import grammar
from rules.two_d20.damage import Damage, Strike
from rules.two_d20.plug import strings as two_d20_strings
from rules.two_d20.plug import terms as two_d20_terms
from rules.two_d20.sheet import Focus, Weapon
from rules.two_d20.stage import Place
from rules.two_d20.turns import Arrange
from tests.support.cast import PISTOL, key

SPANISH = {"headers": {"Accept-Language": "es"}}


@pytest.fixture
def spanish():
    with translation.override("es"):
        yield


@pytest.mark.parametrize(
    ("word", "name", "joined"),
    [
        ("a", "El vigía", "al vigía"),
        ("A", "El vigía", "Al vigía"),
        ("de", "El vigía", "del vigía"),
        ("con", "El vigía", "con el vigía"),
        ("a", "La mujer del chal", "a la mujer del chal"),
        ("de", "Un perro", "de un perro"),
        ("a", "El Hadji", "a El Hadji"),
        ("a", "Elena", "a Elena"),
        *(("y", name, f"e {name}") for name in ("Inés", "Íñigo", "Hilario", "Ian", "Yvonne")),
        *(("y", name, f"y {name}") for name in ("Hierro", "Iago", "Yolanda", "Óscar", "")),
        *(("o", name, f"u {name}") for name in ("Óscar", "Odile", "Horacio")),
        ("o", "Inés", "o Inés"),
    ],
)
def test_the_word_before_a_name_fits_it(word, name, joined):
    assert grammar.before_name(word, name) == joined


def test_only_the_name_is_inflected(spanish):
    sentence = grammar.gettext("%(actor)s attacks %(victim)s")
    values = {"actor": "El que mira a El vigía", "victim": "El vigía al 100%"}
    assert sentence % values == "El que mira a El vigía ataca al vigía al 100%"


def test_a_lazy_sentence_is_inflected(spanish):
    sentence, values = grammar.gettext_lazy("Damage to %(name)s"), {"name": "El vigía"}
    assert sentence % values == str(sentence) % values == "Daño al vigía"


def test_english_is_left_alone():
    assert grammar.gettext("Damage to %(name)s") % {"name": "El vigía"} == "Damage to El vigía"


def test_a_list_of_names_ends_with_a_conjunction():
    assert [grammar.join_names(names) for names in ([], ["Ana"])] == ["", "Ana"]
    assert grammar.join_names(["Ana", "Ben", "Inés"]) == "Ana, Ben and Inés"
    with translation.override("es"):
        assert grammar.join_names(["Ana", "Ben", "Inés"]) == "Ana, Ben e Inés"


def test_a_template_inflects_the_name_and_keeps_it_escaped(spanish):
    template = Template("{% load grammar %}{% naming name %}Ficha de {{ name }}{% endnaming %}")
    assert template.render(Context({"name": r"El <b>\1"})) == r"Ficha de El &lt;b&gt;\1"
    assert template.render(Context({"name": r"El vigía <b>\1"})) == r"Ficha del vigía &lt;b&gt;\1"


def test_no_state_gives_a_character_a_gender(spanish):
    states = [*d100_strings.STATES.values(), *two_d20_strings.STATES.values()]
    states += two_d20_strings.CONDITIONS.values()
    gendered = ("ado", "ada", "ido", "ida", "erto", "erta", "undo", "unda")
    assert [str(state) for state in states if str(state).split()[0].endswith(gendered)] == []


def wordings(cast, character, values):
    """What the declaration form stores for a player who reads English, and for one who does not."""
    declarations, texts = cast.campaign.system.declarations, {}
    table = Board(cast.campaign, cast.scene).table
    for language in ("en", "es"):
        with translation.override(language):
            data = QueryDict(urlencode({f"plan-{name}": value for name, value in values.items()}))
            form = declarations.form(table, key(character), data, {})
            assert form.is_valid(), form.errors
            texts[language] = form.wording()
    return texts, form.plan()


def assert_each_reader_gets_their_own(cast, character, values):
    texts, plan = wordings(cast, character, values)
    for language, expected in texts.items():
        with translation.override(language):
            for stored in texts.values():
                assert cast.campaign.system.declarations.translate(stored, plan) == expected
    return texts, plan


def test_every_d100_order_follows_the_readers_language(cast):
    gun = replace(PISTOL, name=Text("Old: gun (rusty)"), burst=True, automatic=True, loaded=3)
    sheet = replace(cast.state(cast.ines), firearms={"f1": gun})
    characters.amend(cast.gm, cast.ines, sheet, "earlier")
    cast.finish(cast.roll(Initiative((key(cast.ines), key(cast.npc)))))
    table = Board(cast.campaign, cast.scene).table
    form = cast.campaign.system.declarations.form(table, key(cast.ines), None, {})
    moves = [value for value, _label in form.fields["move"].choices if value]
    assert len(moves) > 10
    for move in moves:
        values = {"move": move, "victim": key(cast.npc), "words": "Do nothing — (staying back)"}
        texts, plan = assert_each_reader_gets_their_own(cast, cast.ines, values)
    posting.publish(
        cast.ana, cast.scene, "", cast.ines, posting.Declaration(texts["en"], plan=plan)
    )
    assert texts["es"] == "No hacer nada — Do nothing — (staying back)"
    assert texts["es"] in cast.browser("ben").get(cast.scene, **SPANISH).text
    assert texts["en"] in cast.browser("ben").get(cast.scene).text


def test_an_order_against_the_horde_follows_the_readers_language(spanish):
    stored = "Fire Pistol: 2 shots → The horde, The stranger (at the head) (staying back)"
    assert d100_terms.translate(stored, {"move": "fire:f1:shots2", "words": ""}) == (
        "Disparar Pistol: 2 disparos → La horda, The stranger (a la cabeza) (se queda atrás)"
    )


def test_every_2d20_choice_follows_the_readers_language(crew):
    focused = replace(crew.state(crew.ines), focuses={"f1": Focus(Text("Talk"), "fight", 3)})
    characters.amend(crew.gm, crew.ines, focused, "earlier")
    actors = (key(crew.ines), key(crew.npc))
    places = dict.fromkeys(actors, Place(0))
    crew.finish(crew.roll(Arrange(actors, (Text("Yard"), Text("Reason")), places)))
    table = Board(crew.campaign, crew.scene).table
    fields = crew.campaign.system.declarations.form(table, key(crew.ines), None, {}).fields
    usual = {"words": "An unarmed attack (No)", "what": "attack:a1", "target": key(crew.npc)}
    changes = [
        {name: value}
        for name, field in fields.items()
        if name not in ("words", "target")
        for value, _label in getattr(field, "choices", [("2", "")])
    ]
    changes += [{"what": "treat", "treat": "1"}, {"zone": "Yard", "move_after": "on"}]
    assert len(changes) > 40
    for change in changes:
        assert_each_reader_gets_their_own(crew, crew.ines, usual | change)


def test_terms_that_have_since_been_reworded_are_translated(spanish):
    stored = "So. (An unarmed attack → Talk; After the damage dice: Ask me in any case; unknown)"
    assert two_d20_terms.translate(stored, {"words": "So."}) == (
        "So. (Un ataque sin armas → Talk; Repetir tirada de daño: Preguntarme siempre; unknown)"
    )


@pytest.mark.parametrize("cited", ["Narrator", "Narrador"])
def test_a_quotation_names_the_narrator_in_the_readers_language(cast, cited):
    text = f"[quote={cited}]The {cited} coughs.[/quote]"
    posting.publish(cast.gm, cast.scene, text, Voice.NARRATOR)
    ana = cast.browser("ana")
    assert ana.get(cast.scene).texts("blockquote") == [f"Narrator The {cited} coughs."]
    assert ana.get(cast.scene, **SPANISH).texts("blockquote") == [f"Narrador The {cited} coughs."]


@pytest.mark.parametrize(
    ("dice", "term"), [(1, "1 dado de cobertura"), (2, "2 dados de cobertura")]
)
def test_a_card_contracts_a_name_and_counts_its_dice(crew, dice, term):
    lookout = characters.create_npc(crew.gm, "El vigía", crew.state(crew.npc))
    crew.finish(crew.roll(Damage(Strike(key(lookout), Weapon(dice=1), cover=dice))))
    page = crew.browser("ana").get(crew.entries.last(), **SPANISH).text
    assert "Daño al vigía" in page
    assert term in page
