"""The web app manifest, with which a browser can install the site."""

from django.conf import settings
from django.http import HttpRequest, JsonResponse
from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

ICONS = (("icon", 192, "any"), ("icon", 512, "any"), ("maskable", 512, "maskable"))
BACKGROUND = "#161412"  # of the icons, and of the screen that shows while the app opens


def asked_language(request: HttpRequest) -> str:
    """The page names its language in the URL, since a browser sends no cookie for a manifest."""
    asked = request.GET.get("language", "")
    return asked if asked in dict(settings.LANGUAGES) else translation.get_language()


@require_safe
@cache_control(no_cache=True)
def read(request: HttpRequest) -> JsonResponse:
    home, language = reverse("home"), asked_language(request)
    with translation.override(language):
        manifest = {
            "id": home,
            "name": "Candil",
            "short_name": "Candil",
            "description": _("Role-playing campaigns, played by post."),
            "lang": language,
            "start_url": home,
            "scope": home,
            "display": "standalone",
            "background_color": BACKGROUND,
            "theme_color": BACKGROUND,
            "icons": [
                {
                    "src": static(f"app/{name}-{size}.png"),
                    "sizes": f"{size}x{size}",
                    "type": "image/png",
                    "purpose": purpose,
                }
                for name, size, purpose in ICONS
            ],
            "shortcuts": [{"name": _("Notifications"), "url": reverse("notifications")}],
        }
    return JsonResponse(manifest, content_type="application/manifest+json")
