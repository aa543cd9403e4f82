"""The devices on which a user gets push notifications. See also `static/js/push.js`."""

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from campaign.pace import push_api
from campaign.pace.actions import devices
from campaign.pace.models import Device, PushKey
from campaign.table.errors import ActionError
from campaign.table.models import User
from campaign.views.http import idempotency, rate_limit
from campaign.views.http.access import signed_in

# In the session. On a page that lacks it, `static/js/app.js` ends the browser's subscription.
SUBSCRIBED = "push"
# What a User-Agent header contains, and its name. The first match counts, since they imitate.
BROWSERS = {
    "Edg": "Edge",
    "OPR/": "Opera",
    "SamsungBrowser": "Samsung Internet",
    "Firefox": "Firefox",
    "Chrome": "Chrome",
    "AppleWebKit": "Safari",
}
SYSTEMS = {
    "Android": "Android",
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Windows": "Windows",
    "Macintosh": "Mac",
    "CrOS": "ChromeOS",
    "Linux": "Linux",
}


def device_name(agent: str) -> str:
    found = (next((t[mark] for mark in t if mark in agent), "") for t in (BROWSERS, SYSTEMS))
    return " · ".join(filter(None, found))


def context(request: HttpRequest, user: User) -> dict[str, object]:
    """For `pace/_devices.html`."""
    found = devices.signed_in_devices(user)
    here = next((each for each in found if each.session_id == request.session.session_key), None)
    found.sort(key=lambda each: each != here)
    return {"devices": found, "this_device": here, "push_allowed": bool(settings.PUSH_HOSTS)}


def is_offered(request: HttpRequest) -> bool:
    """Whether push could be on for this browser, and is not."""
    here = Device.objects.filter(session=request.session.session_key)
    return bool(settings.PUSH_HOSTS) and not (SUBSCRIBED in request.session and here.exists())


def _public_key(request: HttpRequest) -> str:
    """The site makes its keys when the first device asks."""
    if key := PushKey.objects.first():
        return key.public
    private, public = push_api.make_keys()
    with transaction.atomic():
        rate_limit.count_write(request)
        made = {"private": private, "public": public}
        return PushKey.objects.get_or_create(pk=PushKey.ONLY, defaults=made)[0].public


def _add(request: HttpRequest, user: User) -> str:
    assert request.session.session_key
    name = device_name(request.headers.get("User-Agent", ""))
    endpoint, p256dh, auth = (request.POST.get(f, "") for f in ("endpoint", "p256dh", "auth"))
    devices.add(user, request.session.session_key, name, endpoint, p256dh, auth)
    request.session[SUBSCRIBED] = True
    return _("Notifications are on for this device. A test is on its way.")


def _change(request: HttpRequest, user: User, do: str) -> str:
    named = request.POST.get("device")
    device = next((d for d in devices.signed_in_devices(user) if str(d.uuid) == named), None)
    if device and do == "test":
        devices.send_test(device)
        return _("A test is on its way.")
    if device:
        devices.remove(device)
        if device.session_id == request.session.session_key:
            request.session.pop(SUBSCRIBED, None)
    return _("Notifications are off for that device.")


@signed_in
@require_POST
def change(request: HttpRequest, user: User) -> HttpResponse:
    do, back = request.POST.get("do", ""), reverse("notification_settings")
    if do == "key":
        request.session[SUBSCRIBED] = True  # now, or a page in another tab could unsubscribe
        return JsonResponse({"key": _public_key(request)})
    if do not in ("add", "test", "remove"):
        raise Http404

    def act() -> str:
        messages.success(
            request, _add(request, user) if do == "add" else _change(request, user, do)
        )
        return back

    try:
        return idempotency.run_once(request, act)
    except ActionError as refusal:
        messages.error(request, str(refusal))
        return redirect(back)
