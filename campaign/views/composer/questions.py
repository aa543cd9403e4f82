"""A player's answer to a question that a roll has put."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from campaign.play.actions import resolving
from campaign.play.models import Question
from campaign.table.errors import ActionError
from campaign.table.models import Viewer
from campaign.threads.models import Scene
from campaign.views.http import idempotency
from campaign.views.http.access import for_campaign, require_writer
from rules.text_input import integer


@for_campaign("writers")
@require_POST
def answer(request: HttpRequest, viewer: Viewer, question: UUID) -> HttpResponse:
    member = require_writer(viewer)
    questions = Question.objects.filter(
        resolution__post__scene__in=Scene.objects.visible_to(viewer)
    )
    found = get_object_or_404(
        questions if viewer.is_gm else questions.filter(character__in=viewer.plays), uuid=question
    )
    option = integer(request.POST.get("option", ""))
    if option is None:
        raise ActionError(gettext("Choose one of the options."))
    location = found.resolution.post.scene.get_absolute_url() + "#table"
    return idempotency.run_once_and_go(
        request, lambda: resolving.answer(member, found, option), location
    )
