"""The walk notices each kind of fault, in a page that is written to have it."""

import pytest
from django.http import HttpResponse, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.urls import path
from django.utils.html import format_html

from campaign.table.models import Campaign
from campaign.views.http import rate_limit
from tests.forms import kinds
from tests.forms.walk import Walk

pytestmark = pytest.mark.urls(__name__)

PAGE = """{alert}<main><form method="post">
<input type="hidden" name="csrfmiddlewaretoken" value="{token}">
<input type="hidden" name="was" value="{name}|{description}">
<input name="name" value="{name}"><textarea name="description">{description}</textarea>{extra}
<button>Save</button></form></main>"""


def page(request, fault):
    campaign = Campaign.objects.values("name", "description").get()

    def draw(alert="", **shown):
        extra = format_html('<input name="{}">', "name") if fault == "clash" else ""
        alert = alert and format_html('<p role="alert">{}</p>', alert)
        context = campaign | shown | {"token": get_token(request), "extra": extra, "alert": alert}
        return HttpResponse(format_html(PAGE, **context))

    if request.method == "GET":
        return draw()
    sent = {name: request.POST[name] for name in campaign}
    if fault == "crash":
        raise LookupError
    if fault == "silence":
        return draw(**sent)
    if fault == "forgetting" or (
        fault == "curt" and request.POST["was"] != "|".join(campaign.values())
    ):
        return draw("No.")
    if fault == "dropping":
        del sent["description"]
    if fault == "meddling" or (fault == "side-effect" and sent != campaign):
        sent["is_public"] = True
    rate_limit.count_write(request)
    Campaign.objects.update(**sent)
    return HttpResponseRedirect("/gone/" if fault == "astray" else request.path)


urlpatterns = [path("<fault>/page/", page, name="page")]


def faults(cast, fault):
    walked = Walk({"page"})
    walked.enter(cast, "gm")
    walked.open(f"/{fault}/page/")
    return "\n".join(walked.faults)


def test_a_form_of_no_known_kind_fails(cast):
    assert "Add the route's name to one list in tests/forms/kinds.py" in faults(cast, "none")


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("clash", "two controls are named `name`"),
        ("crash", "sent untouched, it is refused: 500 LookupError"),
        ("meddling", "sent untouched, it changes [table_campaign.is_public: False -> True]"),
        ("dropping", "it reads {'description': ('',)}"),
        ("side-effect", "a change of `name` should change one stored value"),
        ("overwriting", "then `description` in an older one: it reads {'name': ('The Weir',)}"),
        ("overwriting", "and nobody was asked"),
        ("curt", "in an older one, which is refused"),
        ("curt", "the answer does not show both"),
    ],
)
def test_a_faulty_edit_is_noticed(cast, monkeypatch, fault, said):
    monkeypatch.setitem(kinds.EDITS, "page", kinds.Edit())
    assert said in faults(cast, fault)


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("crash", "it answers 500 LookupError"),
        ("silence", "nothing happens, and nothing says why"),
        ("forgetting", "without what was typed in ['description']"),
        ("forgetting", "it is never taken"),
        ("dropping", "the text of `description` is not stored"),
        ("astray", "it leads to /gone/, which answers 404"),
    ],
)
def test_a_faulty_act_is_noticed(cast, monkeypatch, fault, said):
    monkeypatch.setattr(kinds, "ACTS", {"page"})
    assert said in faults(cast, fault)


def test_a_sound_act_passes(cast, monkeypatch):
    monkeypatch.setattr(kinds, "ACTS", {"page"})
    assert faults(cast, "none") == ""
