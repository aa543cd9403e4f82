"""The gates that every view passes. What is hidden and what is missing give the same 404."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Literal
from uuid import UUID

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.cache import patch_cache_control

from campaign.table.models import Campaign, Character, Member, User, Viewer
from campaign.table.refusal import Refused
from campaign.threads.models import Post, Scene
from campaign.views import errors, once

View = Callable[..., HttpResponseBase]
METHODS = ("GET", "HEAD", "POST")


def _answer(request: HttpRequest, view: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    if request.method not in METHODS:
        return errors.wrong_method(request, ", ".join(METHODS))
    try:
        response = once.repeated(request) or view()
    except Refused as refusal:
        response = errors.refused(request, str(refusal))
    if response.status_code == 405:
        response = errors.wrong_method(request, response["Allow"])
    patch_cache_control(response, private=True, no_cache=True)
    return response


def signed_in(view: View) -> View:
    """Calls `view(request, user, ...)`."""

    @wraps(view)
    def gate(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        user = request.user
        if isinstance(user, User):
            return _answer(request, lambda: view(request, user, **arguments))
        if request.method == "POST":
            return errors.signed_out(request)
        return redirect_to_login(request.get_full_path())

    return gate


def for_campaign(audience: Literal["readers", "writers", "gms"]) -> Callable[[View], View]:
    """Calls `view(request, viewer, ...)` for the campaign that `slug` names."""

    def decorate(view: View) -> View:
        @wraps(view)
        def gate(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            campaign = get_object_or_404(Campaign.objects.readable_by(request.user), slug=slug)
            member = None
            if isinstance(request.user, User):
                member = campaign.members.filter(user=request.user).first()
                if member:
                    member.user = request.user
            viewer = Viewer(campaign, member)
            if not {"readers": True, "writers": viewer.can_post, "gms": viewer.is_gm}[audience]:
                raise Http404
            return _answer(request, lambda: view(request, viewer, **arguments))

        return gate

    return decorate


def writer(viewer: Viewer) -> Member:
    if viewer.member is None or not viewer.can_post:
        raise Http404
    return viewer.member


def scene_of(viewer: Viewer, key: UUID) -> Scene:
    scene = get_object_or_404(Scene.objects.visible_to(viewer), uuid=key)
    scene.campaign = viewer.campaign
    return scene


def post_of(viewer: Viewer, key: UUID) -> Post:
    posts = Post.objects.visible_to(viewer).select_related("scene__campaign", "character", "author")
    return get_object_or_404(posts, uuid=key)


def character_of(viewer: Viewer, key: UUID) -> Character:
    characters = Character.objects.visible_to(viewer).select_related("sheet", "player__user")
    character = get_object_or_404(characters, uuid=key)
    character.campaign = viewer.campaign
    return character
