"""Setting the campaign's pace, and a scene's own deadline."""

from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from campaign.pace.actions import timing
from campaign.pace.models import Pace, Timing
from campaign.table.models import Character, Viewer
from campaign.table.namesakes import choice_labels
from campaign.threads.models import Audience, Scene
from campaign.views.forms.common import post_data
from campaign.views.forms.edits import Edit, locking
from campaign.views.http.access import for_campaign, get_scene_or_404, require_writer
from campaign.views.pace.pace_pages import pace_url
from rules.plug.fields import Chips, ManyChips

HOURS = (6, 12, 24, 48, 72, 120, 168, 336)


def span(hours: int) -> str:
    if hours % 24:
        return ngettext("%(count)s hour", "%(count)s hours", hours) % {"count": hours}
    return ngettext("%(count)s day", "%(count)s days", hours // 24) % {"count": hours // 24}


def _hours_field(*first: tuple[object, object]) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=_("Time to reply"),
        widget=Chips,
        choices=lambda: [*first, *((hours, span(hours)) for hours in HOURS)],
        coerce=int,
        empty_value=None,
        required=False,
    )


class LocalDateTimeField(forms.DateTimeField):
    widget = forms.DateTimeInput(attrs={"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> datetime | None:
        """Reads an ambiguous daylight-saving time as the later one, so that nobody loses time."""
        zone = timezone.get_current_timezone()
        with timezone.override(UTC):
            typed = super().to_python(value)
        if typed is None:
            return None
        if not 2000 <= typed.year <= 2200:
            raise ValidationError(gettext("Check the year."))
        moment = typed.replace(tzinfo=zone, fold=1).astimezone(UTC)
        if moment.astimezone(zone).replace(tzinfo=None) != typed.replace(tzinfo=None):
            raise ValidationError(
                gettext("The clocks go forward that night and skip that time. Choose another.")
            )
        return moment


class PaceForm(forms.Form):
    hours = _hours_field(("", _("No limit")))
    enforced = forms.TypedChoiceField(
        label=_("When a deadline passes"),
        widget=Chips,
        choices=[("1", _("Use standing orders, or pass")), ("0", _("Only show who is late"))],
        coerce=lambda value: value == "1",
        help_text=_(
            "Standing orders are what a player has said their character does by default. They "
            "enter your queue. Nothing is ever rolled without you."
        ),
    )


class TimingForm(forms.Form):
    deadline = LocalDateTimeField(label=_("Deadline"), required=False)
    round = forms.TypedChoiceField(
        label=_("Applies to"), widget=Chips, coerce=int, empty_value=None, required=False
    )
    hours = _hours_field(("", _("The campaign’s pace")), (0, _("No limit")))
    cast = forms.ModelMultipleChoiceField(
        Character.objects.none(),
        label=_("Who takes part"),
        widget=ManyChips,
        to_field_name="uuid",
        required=False,
        help_text=_(
            "If you select nobody, the scene waits for everyone who has posted in it, or has "
            "not posted elsewhere since it began, except those it was only revealed to. An "
            "encounter waits for its combatants."
        ),
    )

    qualifies = {"round": "deadline"}

    def __init__(self, scene: Scene, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        fields["deadline"].help_text = gettext(
            "In your time zone, %(zone)s. Until then it replaces the usual time to reply."
        ) % {"zone": timezone.get_current_timezone_name()}
        cast = (
            scene.campaign.characters if scene.audience == Audience.EVERYONE else scene.recipients
        )
        fields["cast"].queryset = cast.in_play().filter(is_npc=False).order_by("pk")
        fields["cast"].widget.choices = list(choice_labels(fields["cast"].queryset).items())
        # Keep a round that ended while the form was open, so that the action's error names it.
        chosen = self.data.get("round", "")
        number = int(chosen) if chosen.isdecimal() and len(chosen) < 6 else timing.round_of(scene)
        if number is None:
            del fields["round"]
        else:
            only = gettext("Round %(round)s only") % {"round": number}
            fields["round"].choices = [(number, only), ("", gettext("The scene"))]
            self.initial.setdefault("round", number)


@for_campaign("gms")
def set_pace(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    def build_form(data: QueryDict | None) -> PaceForm:
        pace = Pace.objects.filter(campaign=viewer.campaign).first() or Pace()
        return PaceForm(data, initial={"hours": pace.hours, "enforced": int(pace.enforced)})

    def act(form: PaceForm) -> str:
        timing.set_pace(require_writer(viewer), **form.cleaned_data)
        messages.success(request, gettext("Pace saved."))
        return pace_url(viewer)

    edit = Edit(request, post_data(request), build_form, locking(require_writer(viewer)))
    context = {"viewer": viewer, "edit": edit}
    return edit.save(act) or render(request, "pace/set_pace.html", context)


@for_campaign("gms")
def time_scene(request: HttpRequest, viewer: Viewer, scene: UUID) -> HttpResponse:
    found = get_scene_or_404(viewer, scene)

    def build_form(data: QueryDict | None) -> TimingForm:
        initial: dict[str, Any] = {}
        if current := Timing.objects.filter(scene=found).first():
            initial = {"hours": current.hours, "cast": list(current.cast.all())}
            if current.deadline and current.deadline > timezone.now():
                initial |= {"deadline": current.deadline, "round": current.round}
        return TimingForm(found, data, initial=initial)

    def act(form: TimingForm) -> str:
        if edit.changed:
            timing.set_scene_timing(require_writer(viewer), found, **form.cleaned_data)
        return f"{found.get_absolute_url()}#waiting"

    edit = Edit(request, post_data(request), build_form, locking(require_writer(viewer), found))
    context = {"viewer": viewer, "scene": found, "edit": edit}
    return edit.save(act) or render(request, "pace/scene_deadline.html", context)
