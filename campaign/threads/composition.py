"""From what a writer typed to what is stored."""

from campaign.table.models import Viewer
from campaign.threads import markup
from campaign.threads.names import Names


def preview(writer: Viewer, body: str) -> str:
    """The post as its writer will see it. Refuses what posting would."""
    return markup.parse(body, Names(writer)).html
