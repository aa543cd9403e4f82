"""Putting scenes in order, and into chapters."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_POST

from campaign.table.errors import ActionError
from campaign.table.models import Viewer
from campaign.threads.actions import ordering
from campaign.threads.contents import Contents
from campaign.threads.models import Chapter
from campaign.views.forms.common import post_data, submit
from campaign.views.forms.edits import Edit, locking
from campaign.views.http import idempotency
from campaign.views.http.access import for_campaign, get_scene_or_404, require_writer
from campaign.views.scenes.scene_forms import ChapterField, TitleForm
from rules.plug.fields import LineField

STEPS = {"up": -1, "down": 1}


class NewChapterForm(forms.Form):
    title = LineField(label=gettext_lazy("Title of a new chapter"), max_length=120)


class MoveToChapterForm(forms.Form):
    def __init__(self, viewer: Viewer, contents: Contents, data: QueryDict | None) -> None:
        super().__init__(data)
        self.scenes = {str(scene.uuid): scene for scene in contents.played}
        self.fields["scenes"] = forms.MultipleChoiceField(
            choices=[(key, scene.title) for key, scene in self.scenes.items()],
            error_messages={
                "required": _("Select the scenes to move first."),
                "invalid_choice": _("One of those you chose is no longer here."),
            },
        )
        self.fields["chapter"] = ChapterField(viewer, _("Move selected scenes to"))


def _page(viewer: Viewer) -> str:
    return reverse("arrange", args=[viewer.campaign.slug])


def _chapter_of(viewer: Viewer, key: UUID) -> Chapter:
    return get_object_or_404(viewer.campaign.chapters, uuid=key)


@for_campaign("gms")
def arrange(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    gm, contents, adding = require_writer(viewer), Contents.of(viewer), "title" in request.POST
    new_chapter = NewChapterForm(request.POST if adding else None)
    filing = MoveToChapterForm(viewer, contents, None if adding else post_data(request))

    def add(data: dict[str, Any]) -> str:
        ordering.add_chapter(gm, data["title"])
        messages.success(request, _("Chapter “%(title)s” added at the end.") % data)
        return _page(viewer)

    def file(data: dict[str, Any]) -> str:
        ticked = [scene for key, scene in filing.scenes.items() if key in data["scenes"]]
        ordering.move_to_chapter(gm, ticked, data["chapter"])
        moved = ngettext("%(count)s scene moved.", "%(count)s scenes moved.", len(ticked))
        messages.success(request, moved % {"count": len(ticked)})
        return _page(viewer)

    if done := submit(request, new_chapter, add) or submit(request, filing, file):
        return done
    context = {
        "viewer": viewer,
        "contents": contents,
        "new_chapter": new_chapter,
        "filing": filing,
        "ticked": request.POST.getlist("scenes"),
        "moved": request.GET.get("moved"),
        "way": request.GET.get("way"),
    }
    return render(request, "scenes/ordering.html", context)


@for_campaign("gms")
@require_POST
def move(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """One form serves every arrow: the pressed button gives the item and the direction."""
    way = next((way for way in STEPS if way in request.POST), None)
    if way is None:
        raise ActionError(_("Press an arrow beside a scene or a chapter to move it."))
    try:
        key = UUID(request.POST[way])
    except ValueError:
        raise Http404 from None
    what = viewer.campaign.chapters.filter(uuid=key).first() or get_scene_or_404(viewer, key)

    def act() -> str:
        if isinstance(what, Chapter):
            place = ordering.move_chapter(require_writer(viewer), what, STEPS[way])
        else:
            place = ordering.move_scene(require_writer(viewer), what, STEPS[way])
        said = _("“%(title)s” is now number %(number)s of %(of)s.")
        messages.success(request, said % {"title": what.title, **place._asdict()})
        # Focus returns to the pressed arrow, or to the other one at either end of the list.
        focus = {1: "down", place.of: "up"}.get(place.number, way)
        return f"{_page(viewer)}?moved={key}&way={focus}"

    return idempotency.run_once(request, act)


@for_campaign("gms")
def edit_chapter(request: HttpRequest, viewer: Viewer, chapter: UUID) -> HttpResponse:
    found = _chapter_of(viewer, chapter)

    def build_form(data: QueryDict | None) -> TitleForm:
        return TitleForm(data, initial={"title": found.title})

    def act(form: TitleForm) -> str:
        ordering.rename_chapter(require_writer(viewer), found, form.cleaned_data["title"])
        return _page(viewer)

    edit = Edit(request, post_data(request), build_form, locking(require_writer(viewer), found))
    context = {"viewer": viewer, "edit": edit, "chapter": found}
    return edit.save(act) or render(request, "scenes/chapter.html", context)


@for_campaign("gms")
@require_POST
def remove_chapter(request: HttpRequest, viewer: Viewer, chapter: UUID) -> HttpResponse:
    found = _chapter_of(viewer, chapter)

    def act() -> None:
        ordering.remove_chapter(require_writer(viewer), found)
        said = _("Chapter “%(title)s” removed. Its scenes were kept.")
        messages.success(request, said % {"title": found.title})

    return idempotency.run_once_and_go(request, act, _page(viewer))
