"""The form in which a post is written or edited."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import QueryDict
from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign.play.actions.posting import Declaration, declaration_of
from campaign.play.board import by_name
from campaign.play.models import Intention
from campaign.table.errors import ActionError
from campaign.table.models import Character, Viewer
from campaign.table.namesakes import choice_labels
from campaign.threads import composition, ooc_notes, reveal_marks
from campaign.threads.models import Audience, Post, Scene, Voice
from campaign.threads.models.drafts import DraftFields
from campaign.views.forms.audience_field import AudienceField
from campaign.views.http.access import require_writer
from rules.plug.fields import LineField, ManyChips, MarkupField
from rules.plug.system import System

INTENTION_FIELDS = ("intention", "skill", "target")
REVEALED_HELP = _(
    "A passage that starts with [revealed …] keeps its present readers, however you reword it. "
    "Put a new secret in a passage of its own."
)


def prose_editor(label: Any, rows: int = 8) -> MarkupField:
    widget = forms.Textarea(attrs={"rows": rows, "class": "prose-input"})
    return MarkupField(label=label, required=False, widget=widget)


def _skills(system: System[Any], character: Character) -> dict[str, str]:
    """Skill keys by label. Choices use the label, since a custom skill's key varies by sheet."""
    sheet = system.engine.load_sheet(character.sheet.data)
    return {label: key for key, label in system.forms.skills(sheet)}


def _in_this_language(system: System[Any], label: str, characters: list[Character]) -> str:
    """Translates a skill's label, which a draft stores in the language of its page."""
    for language in (translation.get_language(), *dict(settings.LANGUAGES)):
        for character in characters:
            with translation.override(language):
                key = _skills(system, character).get(label)
            if key:
                sheet = system.engine.load_sheet(character.sheet.data)
                return dict(system.forms.skills(sheet))[key]
    return label


class ComposerForm(forms.Form):
    speaker = forms.ChoiceField(
        label=_("Write as"),
        error_messages={"invalid_choice": _("You can no longer write as that character.")},
    )
    body = prose_editor(_("Your post"))
    ooc = MarkupField(
        label=_("Out-of-character note"),
        help_text=_("It goes under the post, apart from the story, for the same readers."),
        required=False,
        widget=forms.Textarea(attrs={"rows": 2, "data-mentions": True}),
    )
    intention = LineField(
        label=_("What do you try?"),
        help_text=_("Optional. Say it in plain words; the GM rolls if it needs a roll."),
        max_length=1000,
        required=False,
        widget=forms.TextInput(attrs={"placeholder": _("force the door with my shoulder")}),
    )
    skill = forms.ChoiceField(label=_("Skill"), required=False)
    target = forms.ChoiceField(label=_("Against"), required=False)

    def __init__(
        self, viewer: Viewer, scene: Scene, data: QueryDict | None, post: Post | None = None
    ) -> None:
        super().__init__(data, use_required_attribute=False)
        self.viewer, self.post, member = viewer, post, require_writer(viewer)
        self.own: list[Character] = []
        self.speaker_lost = False
        known = by_name(each for each in viewer.known_characters if each.approved)
        self.known = {str(character.uuid): character for character in known}
        if post is None:
            active = [each for each in known if each.status == Character.Status.ACTIVE]
            voiced = [each for each in active if viewer.is_gm or each.played_by(member)]
            self.own = [character for character in voiced if character.played_by(member)]
            self._offer_speakers(viewer, voiced)
            if len(self.own) > 1 and not viewer.is_gm and not self.is_bound:
                spoken = scene.posts.filter(character__in=self.own).order_by("-position")
                if last := spoken.values_list("character__uuid", flat=True).first():
                    self.initial["speaker"] = str(last)
            self._offer_intention(self.own, None)
            self.fields["to"] = AudienceField(viewer, scene, widget=ManyChips)
        else:
            del self.fields["speaker"]
            source = reveal_marks.add_marks(post)
            self.initial["body"], self.initial["ooc"] = ooc_notes.split(source)
            if source != post.body:
                self.fields["body"].help_text = REVEALED_HELP
            intention = Intention.objects.filter(post=post).first()
            can_declare = (
                post.character
                and not post.character.is_npc
                and not (intention and intention.rolled)
            )
            # Read an intention typed before the GM rolled, so that it is refused and not lost.
            typed = post.character and data is not None and "intention" in data
            actors = [post.character] if post.character and (can_declare or typed) else []
            self._offer_intention(actors, declaration_of(intention))

    def _choose_from(self, name: str, choices: list[tuple[str, str]]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices

    def _offer_speakers(self, viewer: Viewer, voiced: list[Character]) -> None:
        narrator = [(Voice.NARRATOR.value, gettext("Narrator"))] if viewer.is_gm else []
        characters = choice_labels(voiced, viewer).items()
        self._choose_from(
            "speaker", [*narrator, *characters, (Voice.OOC, gettext("Out of character"))]
        )
        self.fields["speaker"].widget.attrs["data-lost"] = gettext("Choose a character")
        self._keep_speaker(self.data.get("speaker"))

    def _keep_speaker(self, key: str | None) -> None:
        """Keeps an unavailable speaker selected, or the post would go out as someone else's."""
        field = self.fields.get("speaker")
        if key and isinstance(field, forms.ChoiceField) and not field.valid_value(key):
            label = field.widget.attrs["data-lost"]
            if character := self.known.get(key):
                label = gettext("%(name)s (no longer yours)") % {"name": character.name}
            field.widget.choices = [(key, label), *field.widget.choices]
            self.speaker_lost = not self.is_bound

    def _offer_intention(self, actors: list[Character], declared: Declaration | None) -> None:
        if not actors and not self.data.get("intention"):
            for name in INTENTION_FIELDS:
                del self.fields[name]
            return
        system = self.viewer.campaign.system
        skills = {label: key for actor in actors for label, key in _skills(system, actor).items()}
        self._choose_from("skill", [("", gettext("The GM decides")), *((s, s) for s in skills)])
        aimed = declared.target if declared else None
        labels = choice_labels(self.known.values())
        targets = [
            (key, labels[key])
            for key, character in self.known.items()
            if character.status == Character.Status.ACTIVE or character == aimed
        ]
        self._choose_from("target", [("", gettext("Nobody")), *targets])
        if declared:
            label = next((label for label, key in skills.items() if key == declared.skill), "")
            self.initial.update(
                {
                    "intention": declared.text,
                    "skill": label,
                    "target": aimed and aimed.uuid,
                }
            )

    def resume(self, words: DraftFields) -> None:
        """Fills the form from a draft. If a field has gone, no text is lost or made public."""
        self.initial.update(words)
        if skill := words.get("skill"):
            self.initial["skill"] = _in_this_language(
                self.viewer.campaign.system, str(skill), self.own
            )
        self._keep_speaker(words.get("speaker"))
        if words.get("intention") and "intention" not in self.fields:
            self.initial["body"] = f"{words.get('body', '')}\n\n{words['intention']}".lstrip()
        if words.get("to") and not self.recipients:
            self.initial["to"] = [Audience.GMS.value]

    @property
    def recipients(self) -> list[str]:
        """The names of the ticked recipients."""
        field = self.fields.get("to")
        if not isinstance(field, AudienceField):
            return []
        ticked = self.data.getlist("to") if self.is_bound else self.initial.get("to", [])  # type: ignore[attr-defined]
        return [str(name) for key, name in field.widget.choices if key in ticked]

    @property
    def sheet_character(self) -> Character | None:
        """The character whose sheet is shown beside the composer."""
        if self.post:
            return self.post.character
        chosen = self.known.get(str(self["speaker"].value()))
        return chosen or next(iter(self.own), None)

    def clean(self) -> None:
        data = self.cleaned_data
        data["text"] = ooc_notes.join(data.get("body", ""), data.get("ooc", ""))
        speaker = self.post.character if self.post else self.known.get(data.get("speaker", ""))
        if "speaker" in data:
            data["speaker"] = speaker or Voice(data["speaker"])
        data["declaration"] = None
        if not data.get("intention"):
            if not self.post and (data.get("skill") or data.get("target")):
                self.add_error(
                    "intention", gettext("Say what you try, or clear the skill and the target.")
                )
            return
        skills = _skills(self.viewer.campaign.system, speaker) if speaker else {}
        if speaker and data.get("skill") and data["skill"] not in skills:
            self.add_error(
                "skill", gettext("%(name)s does not have that skill.") % {"name": speaker}
            )
            return
        target = self.known.get(data.get("target", ""))
        data["declaration"] = Declaration(
            data["intention"], skills.get(data.get("skill", ""), ""), target
        )

    def preview(self) -> dict[str, str]:
        try:
            story, note = (self.fields[n].clean(self.data.get(n, "")) for n in ("body", "ooc"))
            return {
                "html": composition.preview(self.viewer, ooc_notes.join(story, note), self.post)
            }
        except (ActionError, forms.ValidationError) as fault:
            return {"fault": " ".join(getattr(fault, "messages", [str(fault)]))}
