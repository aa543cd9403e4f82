"""A member's private Atom feed of one campaign."""

from django.db.models import F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import translation
from django.utils.cache import patch_cache_control
from django.utils.feedgenerator import Atom1Feed
from django.views.decorators.http import conditional_page, require_safe

from campaign.archive.book.xhtml import xml_safe
from campaign.pace import emails, outgoing_posts, plain_text
from campaign.pace.models import Feed
from campaign.table.models import Viewer
from campaign.views.forms.common import origin

LENGTH = 30


@require_safe
@conditional_page
def read(request: HttpRequest, token: str) -> HttpResponse:
    feeds = Feed.objects.filter(member__user=F("user"), user__is_active=True)
    feed = get_object_or_404(feeds.select_related("user", "member__campaign"), token=token)
    viewer, campaign = Viewer.of(feed.member), feed.member.campaign
    site = origin(request)
    finished = Q(resolution=None) | Q(resolution__finished_at__isnull=False)
    posts = list(outgoing_posts.readable_posts(viewer).filter(finished).order_by("-pk")[:LENGTH])
    with emails.in_user_locale(feed.user):
        atom = Atom1Feed(
            xml_safe(campaign.name),
            site + campaign.get_absolute_url(),
            "",
            language=translation.get_language(),
            feed_url=site + feed.get_absolute_url(),
            feed_guid=feed.member.uuid.urn,
        )
        for outgoing in outgoing_posts.build_outgoing(posts, viewer):
            post = outgoing.post
            resolution = getattr(post, "resolution", None)
            written = resolution.finished_at if resolution else post.created_at
            atom.add_item(
                xml_safe(f"{outgoing.speaker} · {post.scene}"),
                site + post.get_absolute_url(),
                xml_safe(plain_text.for_feed(outgoing.html, site)),
                author_name=xml_safe(outgoing.speaker),
                unique_id=post.uuid.urn,
                pubdate=written,
                updateddate=max(written, post.edited_at or written),
            )
    response = HttpResponse(atom.writeString("utf-8"), content_type=atom.content_type)
    response["X-Robots-Tag"] = "noindex"
    patch_cache_control(response, private=True, no_cache=True)
    return response
