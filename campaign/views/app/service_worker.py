"""The service worker's script. It carries the offline page, so the worker needs no cache."""

import hashlib
import json
from base64 import b64encode
from pathlib import Path

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from campaign.views.app.manifest import asked_language


def _source(*names: str) -> str:
    return "".join(Path(settings.ASSETS, "static", name).read_text("utf-8") for name in names)


def _csp_hash(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _offline_page(theme: str) -> dict[str, str]:
    """It is rendered without the request, so it can hold nothing of an account."""
    style, script = _source("css/base.css", "css/offline.css"), _source("js/offline.js")
    context = {"style": style, "script": script, "lamp": _source("lamp.svg"), "theme": theme}
    return {
        "html": render_to_string("app/offline.html", context),
        "policy": f"default-src 'none'; style-src {_csp_hash(style)}; "
        f"script-src {_csp_hash(script)}; base-uri 'none'; frame-ancestors 'none'",
    }


@require_safe
@cache_control(no_cache=True)
def read(request: HttpRequest) -> HttpResponse:
    theme = request.GET.get("theme", "")
    with translation.override(asked_language(request)):
        site = {
            "offline": _offline_page(theme if theme in ("light", "dark") else ""),
            "slowForm": reverse("import"),
            "icon": static("app/icon-192.png"),
            "badge": static("app/badge-96.png"),
        }
    script = f"const SITE = {json.dumps(site)};\n{_source('js/service_worker.js')}"
    return HttpResponse(script, content_type="text/javascript; charset=utf-8")
