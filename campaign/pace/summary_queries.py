"""Derives summaries from the scenes' rows, in a fixed number of queries for any number of scenes.

Each `load_` function sets its own fields of the summaries, which are keyed by scene.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce, Greatest

from campaign.ledger.models import Entry, Mention, Visibility
from campaign.pace import summary
from campaign.pace.models import Call, Timing
from campaign.pace.summary import Attendance, Readers, Summary
from campaign.play import standing_orders
from campaign.play.models import UNFINISHED, Intention, Pass, Question, Remark, Resolution, State
from campaign.table.models import Character
from campaign.threads.models import Audience, Post, Scene, Voice
from rules.plug.declarations import ACTION

Summaries = dict[int, Summary]
OWN, HERE = OuterRef("pk"), OuterRef("here")


def derive(scenes: Collection[int]) -> Summaries:
    summaries = {key: Summary() for key in scenes}
    if summaries:
        _load_scenes(summaries)
        _load_attendance(summaries)
        _load_appearances(summaries)
        _load_resolutions(summaries)
        load_intentions(summaries)
        load_passes(summaries)
        load_calls(summaries)
    return summaries


def prompts(posts: QuerySet[Post]) -> QuerySet[Post]:
    """The GM's posts that call for an answer, annotated with `at`, when the wait began."""
    return posts.filter(
        Q(voice=Voice.NARRATOR) | Q(character__is_npc=True),
        Q(resolution=None) | Q(resolution__finished_at__isnull=False),
        removed_at=None,
    ).annotate(at=Coalesce("revealed_at", "resolution__finished_at", "created_at"))


def _first(rows: QuerySet[Any], field: str) -> Subquery:
    return Subquery(rows.order_by("position").values(field)[:1])


def _last(rows: QuerySet[Any], field: str) -> Subquery:
    return Subquery(rows.order_by("-position").values(field)[:1])


def _load_scenes(summaries: Summaries) -> None:
    shared = Post.objects.filter(scene=OWN, audience=Audience.EVERYONE)
    asking = prompts(shared)
    for key, audience, *times in Scene.objects.filter(pk__in=summaries).values_list(
        "pk",
        "audience",
        _last(shared.exclude(voice=Voice.OOC), "created_at"),
        _first(asking, "at"),
        _last(asking, "at"),
    ):
        each = summaries[key]
        each.posted, each.first_prompt, each.last_prompt = times
        each.recipients = None if audience == Audience.EVERYONE else set()
    for field, links, scene in (
        ("recipients", Scene.recipients.through, "scene"),
        ("participants", Scene.participants.through, "scene"),
        ("named_cast", Timing.cast.through, "timing__scene"),
    ):
        rows = links.objects.filter(**{f"{scene}__in": summaries})
        for key, character in rows.values_list(scene, "character"):
            if (characters := getattr(summaries[key], field)) is not None:
                characters.add(character)


def _characters(summaries: Summaries) -> QuerySet[Any]:
    """One row for each character and scene, which is `here`."""
    characters = Character.objects.filter(campaign__scenes__in=summaries)
    return characters.annotate(here=F("campaign__scenes"))


def _load_attendance(summaries: Summaries) -> None:
    posts = Post.objects.filter(scene=HERE)
    shared = posts.filter(audience=Audience.EVERYONE)
    written = posts.filter(character=OWN, removed_at=None).exclude(audience=Audience.GMS)
    written_openly = written.filter(audience=Audience.EVERYONE)
    passes = Pass.objects.filter(scene=HERE, character=OWN)
    # Not a join, which PostgreSQL would start from every post that was ever for the character.
    named = Post.recipients.through.objects.filter(post=OWN, character=OuterRef(OWN))
    chosen = posts.filter(audience=Audience.CHOSEN).alias(named=Subquery(named.values("pk")))

    def position(rows: QuerySet[Any]) -> Coalesce:
        return Coalesce(_last(rows, "position"), 0)

    rows = (
        _characters(summaries)
        .filter(is_npc=False)
        .annotate(
            spoke=position(written_openly),
            answered=Greatest("spoke", position(passes.filter(private=False))),
        )
        .alias(answered_at_all=Greatest(position(written), position(passes)))
    )
    private = chosen.filter(named__isnull=False, position__gt=OuterRef("answered_at_all"))
    for key, character, spoke, answered, asked, resolved, asked_privately in rows.values_list(
        "here",
        "pk",
        "spoke",
        "answered",
        _first(prompts(shared.filter(position__gt=OuterRef("answered"))), "at"),
        _last(written_openly, "intention__resolution__finished_at"),
        _first(prompts(private), "at"),
    ):
        if answered:
            summaries[key].attendance[character] = Attendance(answered, spoke > 0, asked, resolved)
        if asked_privately:
            summaries[key].asked_privately[character] = asked_privately


def appearance(posts: QuerySet[Post], entries: QuerySet[Entry]) -> Coalesce:
    """For a query of characters: null unless they speak in a post or are named in an entry."""
    # Indexes find the last of each. With `Exists`, PostgreSQL may read the whole scene.
    told = Subquery(entries.filter(pk=OuterRef("entry")).values("pk"))
    named = Mention.objects.filter(character=OWN).alias(told=told).filter(told__isnull=False)
    return Coalesce(
        _last(posts.filter(character=OWN), "pk"),
        Subquery(named.order_by("-entry").values("pk")[:1]),
    )


def _load_appearances(summaries: Summaries) -> None:
    posts = Post.objects.filter(scene=HERE)
    entries = Entry.objects.filter(post__scene=OuterRef(HERE))
    openly = appearance(
        posts.filter(audience=Audience.EVERYONE),
        entries.filter(visibility__in=[Visibility.OPEN, Visibility.SEALED]),
    )
    rows = _characters(summaries).values_list("here", "pk", appearance(posts, entries), openly)
    for key, character, appeared, appeared_openly in rows:
        if appeared:
            summaries[key].appeared.add(character)
        if appeared_openly:
            summaries[key].appeared_openly.add(character)


def _with_readers(rows: QuerySet[Any], post: str, *fields: Any) -> list[tuple[Any, ...]]:
    """Each row's scene, its post's `Readers` if that is private, and then its `fields`."""
    found = list(rows.values_list(f"{post}__scene", post, f"{post}__audience", *fields))
    chosen = [row[1] for row in found if row[2] == Audience.CHOSEN]
    readers: dict[int, Readers] = defaultdict(Readers)
    for key, author, as_gm, *characters in Post.objects.filter(pk__in=chosen).values_list(
        "pk", "author", "as_gm", "character", "recipients"
    ):
        readers[key].author = None if as_gm else author
        readers[key].characters.update(filter(None, characters))
    return [
        (scene, None if audience == Audience.EVERYONE else readers[key], *values)
        for scene, key, audience, *values in found
    ]


def _campaigns(summaries: Summaries) -> QuerySet[Any]:
    """A filter by these lets the database use the indexes of what is open in a campaign."""
    return Scene.objects.filter(pk__in=summaries).values("campaign")


def _load_resolutions(summaries: Summaries) -> None:
    unfinished = Resolution.objects.filter(
        campaign__in=_campaigns(summaries), post__scene__in=summaries, finished_at=None
    )
    for key, private, *values in _with_readers(
        unfinished.order_by("pk"), "post", "pk", "created_at"
    ):
        summaries[key].unfinished.append(summary.OpenResolution(*values, private=private))
    questions = Question.objects.filter(resolution__post__scene__in=summaries, closed_at=None)
    for key, private, *values in _with_readers(
        questions.order_by("pk"), "resolution__post", "resolution", "character", "holds", "asked_at"
    ):
        summaries[key].questions.append(summary.OpenQuestion(*values, private=private))


def load_intentions(summaries: Summaries) -> None:
    undone = Intention.objects.filter(
        campaign__in=_campaigns(summaries),
        post__scene__in=summaries,
        state__in=UNFINISHED,
    )
    fields = ("pk", "character", "state", "created_at", "closure", "carried_out", "standing")
    found, orders = {}, []
    for each in summaries.values():
        each.intentions = []
    for key, private, pk, character, state, at, closure, done, standing in _with_readers(
        undone, "post", *fields
    ):
        under_way = state == State.RESOLVING and not closure and ACTION not in done
        declares = state == State.PENDING or under_way
        found[pk] = summary.OpenIntention(pk, character, state, at, declares, private=private)
        summaries[key].intentions.append(found[pk])
        orders += [pk] if standing else []
    if orders:
        replaced = Intention.objects.filter(standing_orders.replaced(), pk__in=orders)
        for pk in replaced.values_list("pk", flat=True):
            found[pk].replaced = True
    if sent_back := [pk for pk, each in found.items() if each.state == State.SENT_BACK]:
        for pk, asked in _still_asked(sent_back).values_list("pk", "asked"):
            found[pk].asked = asked


def _still_asked(sent_back: list[int]) -> QuerySet[Any]:
    """Leaves out those whose character has had a later intention resolved."""
    later = Intention.objects.filter(
        Q(post__audience=Audience.EVERYONE) | Q(post__audience=OuterRef("post__audience")),
        character=OuterRef("character"),
        post__scene=OuterRef("post__scene"),
        created_at__gte=OuterRef("asked"),
        state=State.RESOLVED,
    )
    questions = Remark.objects.filter(intention=OWN, kind=Remark.Kind.QUESTION)
    asked = Subquery(questions.order_by("-created_at").values("created_at")[:1])
    return Intention.objects.filter(pk__in=sent_back).annotate(asked=asked).filter(~Exists(later))


def _load_rows(summaries: Summaries, field: str, rows: QuerySet[Any], shape: Any) -> None:
    found = defaultdict(list)
    rows = rows.filter(scene__in=summaries).order_by("pk")
    for key, *values in rows.values_list("scene", *shape.__struct_fields__):
        found[key].append(shape(*values))
    for key, each in summaries.items():
        setattr(each, field, found[key])


def load_passes(summaries: Summaries) -> None:
    _load_rows(summaries, "passes", Pass.objects.all(), summary.LastPass)


def load_calls(summaries: Summaries) -> None:
    _load_rows(summaries, "calls", Call.objects.all(), summary.CallTimes)
