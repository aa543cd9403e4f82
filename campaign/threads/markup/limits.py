from django.utils.translation import gettext as _

from campaign.table.errors import ActionError

MAX_LENGTH = 100_000
MAX_DEPTH = 20
# A tag that spans paragraphs is repeated in each, so a short text could make huge HTML.
MAX_HTML = 20 * MAX_LENGTH
MAX_BLOCK_TOKENS = 36_000  # 12,000 paragraphs, which take a second at most


def check_length(source: str) -> None:
    if len(source) > MAX_LENGTH:
        raise ActionError(
            _("A post can have at most %(limit)s characters, and this one has %(length)s.")
            % {"limit": f"{MAX_LENGTH:,}", "length": f"{len(source):,}"}
        )


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise ActionError(
            _("Quotes, spoilers and lists can be nested at most %(limit)s levels deep.")
            % {"limit": MAX_DEPTH}
        )


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise ActionError(_("This has too much formatting for one post. Split it in two."))
