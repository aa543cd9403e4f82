"""What a writer looks up without leaving the editor: names, a sheet, what can be declared."""

from contextlib import suppress
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaign.play.sheet_display import with_scene_effects
from campaign.table.models import Character, Viewer
from campaign.threads.names import Names
from campaign.views.composer import session_drafts
from campaign.views.composer.form import ComposerForm
from campaign.views.composer.situation import Situation
from campaign.views.http.access import for_campaign, get_scene_or_404, require_writer
from campaign.views.posts.presenters import ShownCharacter
from rules.text_input import fold
from sheets.display import player_sheet


@for_campaign("writers")
@require_safe
def names(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    everyone = sorted(Names(viewer).everyone, key=lambda n: (not n.character, fold(n.name)))
    listed = [{"name": named.name, "character": bool(named.character)} for named in everyone]
    return JsonResponse({"names": listed})


def _speaker_sheet(character: Character | None, viewer: Viewer) -> ShownCharacter | None:
    """The player's view of the sheet, even for a GM, who might copy a figure into the post."""
    if character is None or not viewer.reads_sheet_of(character):
        return None
    face = player_sheet(viewer.campaign.system, character.sheet)
    return ShownCharacter(character, with_scene_effects(face, character, viewer), [])


@for_campaign("writers")
@require_safe
def sheet(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The sheet of `speaker`, or of the writer's own character if the speaker has none."""
    member, speaker = require_writer(viewer), None
    voiced = Character.objects.voiced_by(member).select_related("sheet")
    with suppress(ValueError):
        speaker = voiced.filter(uuid=UUID(request.GET.get("speaker", ""))).first()
    shown = _speaker_sheet(speaker or voiced.played_by(member).first(), viewer)
    context = {"viewer": viewer, "shown": shown}
    return render(request, "composer/_speaker_sheet.html", context)


@for_campaign("writers")
@require_safe
def turn(request: HttpRequest, viewer: Viewer, scene: UUID) -> HttpResponse:
    """The composer's lower part as it is now, with those of the given choices that still apply."""
    situation = Situation(viewer, get_scene_or_404(viewer, scene))
    form = ComposerForm(situation, None, words=session_drafts.read_fields(request.GET))
    return render(request, "composer/_turn.html", {"viewer": viewer, "form": form})
