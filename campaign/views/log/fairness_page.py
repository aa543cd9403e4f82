"""The dice statistics page. It is the same for every reader, GMs included."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.ledger.fairness import count_open_faces, histograms, is_charted
from campaign.table.models import Character, Viewer
from campaign.table.namesakes import choice_labels
from campaign.views.http.access import for_campaign
from campaign.views.log.charts import chart
from rules.text_input import fold


@for_campaign("readers")
def fairness(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    faces = count_open_faces(viewer.campaign)
    found = histograms(faces)
    known = Character.objects.visible_to(Viewer(viewer.campaign, None))
    throwers = known.filter(uuid__in=found.keys() - {None}).order_by("pk")
    cast = {str(c.uuid): c for c in sorted(throwers, key=lambda c: (c.is_npc, fold(c.name)))}
    asked = request.GET.get("character")
    if asked is not None and asked not in cast:
        raise Http404
    judged = sum(s.thrown >= s.needed for whose in (None, *cast) for s in found[whose])
    labels = choice_labels(cast.values())
    context = {
        "viewer": viewer,
        "character": cast[asked] if asked else None,
        "charts": [chart(spread, judged) for spread in found[asked]],
        "rows": [
            (c, labels[key], s, s.verdict(judged)) for key, c in cast.items() for s in found[key]
        ],
        "judged": judged,
        "false_alarm": min(99, round(100 * (1 - 0.95**judged))),
        "uncharted": sum(n for (_who, sides, _face), n in faces.items() if not is_charted(sides)),
    }
    return render(request, "log/fairness.html", context)
