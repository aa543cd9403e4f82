"""Collects the static files for serving: compressed, and named by a hash of their content."""

from django.conf import settings
from django.core.management import call_command
from whitenoise.storage import CompressedManifestStaticFilesStorage


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    support_js_module_import_aggregation = True


def collect_static() -> None:
    """Call it before any storage is used. Without it, the source files are served unchanged.

    An earlier version's files are kept, for pages that are still open.
    """
    settings.STATIC_ROOT = settings.DATA / "static"
    settings.STORAGES["staticfiles"] = {"BACKEND": f"{__name__}.Storage"}
    settings.WHITENOISE_USE_FINDERS = False
    # No page uses htmx's extensions, and their imports name no file.
    call_command("collectstatic", interactive=False, verbosity=0, ignore_patterns=["ext"])
