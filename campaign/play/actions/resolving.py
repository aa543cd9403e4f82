"""What a GM does from the queue."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from campaign.play import agenda, audience, closing, declarations, question_notes, questions
from campaign.play.board import Board
from campaign.play.models import Closure, Intention, Question, Remark, Resolution, State
from campaign.table import saving
from campaign.table.actions.members import take_chair, take_seat
from campaign.table.compiled import compiled
from campaign.table.models import Campaign, Member, Viewer
from campaign.table.refusal import Refused
from campaign.threads import actions as threads
from campaign.threads import passages, readers
from campaign.threads.actions import events, marks
from campaign.threads.composition import compose
from campaign.threads.models import GMS, Audience, Circle, Scene
from rules.engine import Choice, Step
from sheets import actions as sheets


@dataclass(frozen=True)
class Matter:
    """What a GM is resolving, with the versions that their page loaded."""

    scene: Scene
    intentions: Mapping[UUID, int] = field(default_factory=dict)  # not yet in the resolution
    resolution: Resolution | None = None
    version: int = 0
    circle: Circle | None = None  # whom the post is for, if the GM chose. See `audience`

    @classmethod
    def of(cls, *intentions: Intention) -> "Matter":
        return cls(intentions[0].post.scene, {i.uuid: i.version for i in intentions})

    @classmethod
    def resuming(cls, resolution: Resolution) -> "Matter":
        return cls(resolution.post.scene, {}, resolution, resolution.version)


def _overtaken(resolution: Resolution) -> Refused:
    if resolution.finished_at:
        message = _("%(gm)s has already resolved this. Nothing was rolled, and your text is kept.")
    else:
        message = _(
            "%(gm)s has rolled for this since you loaded the page. Nothing more was rolled, "
            "and your text is kept."
        )
    return Refused(message % {"gm": resolution.gm})


@compiled
def _intentions(scene: Scene, keys: list[UUID]) -> QuerySet[Intention]:
    return Intention.objects.filter(post__scene=scene, uuid__in=keys).select_related("post")


@compiled
def _choosing(campaign: Campaign, scene: Scene) -> QuerySet[Resolution, int]:
    unfinished = Resolution.objects.filter(campaign=campaign, post__scene=scene, finished_at=None)
    return unfinished.exclude(agenda=[]).values_list("pk", flat=True)


def _unchanged(matter: Matter) -> list[Intention]:
    intentions = _intentions(matter.scene, list(matter.intentions))
    if len(intentions) != len(matter.intentions):
        raise Refused(_("One post can only answer intentions from its own scene."))
    for intention in intentions:
        names = {"name": intention.who}
        if intention.resolution:
            raise _overtaken(intention.resolution)
        if intention.state == State.WITHDRAWN:
            raise Refused(_("%(name)s’s intention was withdrawn. Nothing was rolled.") % names)
        if intention.state == State.CLOSED:
            raise Refused(_("%(name)s’s declaration was closed. Nothing was rolled.") % names)
        if (
            intention.state == State.SENT_BACK
            and intention.version != matter.intentions[intention.uuid]
        ):
            raise Refused(_("%(name)s’s intention was sent back. Nothing was rolled.") % names)
        if intention.version != matter.intentions[intention.uuid]:
            raise Refused(
                _(
                    "%(name)s’s intention has changed since you loaded it. "
                    "Nothing was rolled: read it again."
                )
                % names
            )
    return intentions


def require_current(gm: Member, matter: Matter) -> tuple[Resolution | None, list[Intention]]:
    """Rereads the resolution and intentions, and refuses if any changed.

    The caller holds the lock.
    """
    resolution = None
    if matter.resolution:
        resolution = gm.campaign.resolutions.get(pk=matter.resolution.pk)
        if resolution.finished_at or resolution.version != matter.version:
            if resolution.gm == gm and not resolution.finished_at:
                raise Refused(
                    _(
                        "This has moved on since you loaded the page. "
                        "Nothing more was rolled, and your text is kept."
                    )
                )
            raise _overtaken(resolution)
    return resolution, _unchanged(matter)


def _claim(gm: Member, matter: Matter, *, shared: bool) -> Resolution:
    """Takes the lock, checks versions, and gets or creates the resolution with its intentions."""
    take_chair(gm)
    resolution, intentions = require_current(gm, matter)
    if resolution is None or resolution.post.audience == Audience.GMS:
        circle = matter.circle or audience.usual(intentions, resolution)
        shared = shared or bool(intentions) or circle == Circle.of()
        if resolution is None:
            post = threads.begin(gm, matter.scene, circle if shared else GMS)
            resolution = Resolution(campaign=gm.campaign, post=post)
        elif shared:
            threads.share(resolution.post, circle)
        if not shared:
            resolution.post.recipients.set(circle.recipients)
    resolution.gm, resolution.version = gm, resolution.version + 1
    if resolution.pk:
        saving.update(resolution, "gm", "version")
    else:
        saving.insert(resolution)
    audience.require_answered(resolution.post, intentions)
    for intention in intentions:
        intention.state, intention.resolution = State.RESOLVING, resolution
        intention.version, intention.post_version = intention.version + 1, intention.post.version
        saving.update(intention, "state", "resolution", "version", "post_version")
    if matter.resolution:  # a new post is an event already
        events.record(events.Kind.MOVED, matter.scene)
    return resolution


def _require_no_choice(resolution: Resolution) -> None:
    if resolution.agenda:
        raise Refused(_("The last roll left a choice to make. Make it first."))


def _after_closing(gm: Member, resolution: Resolution) -> Resolution:
    if closing.close_questions(gm):
        resolution.refresh_from_db(fields=["version", "agenda", "attempts"])
    return resolution


@transaction.atomic
def roll(
    gm: Member,
    matter: Matter,
    steps: Sequence[Step[Any]],
    *,
    secret: bool = False,
    override: str = "",
) -> Resolution:
    """Runs the steps. The post, its cards and their effects are published in one transaction."""
    resolution = _claim(gm, matter, shared=not secret)
    _require_no_choice(resolution)
    if _choosing(gm.campaign, matter.scene):
        raise Refused(
            _("Another post in this scene waits for a choice. Make it first, from the queue.")
        )
    board = Board(gm.campaign, matter.scene)
    objections = board.objections(steps)
    if objections and not override:
        raise Refused(" ".join(dict.fromkeys(map(gm.campaign.system.wording.refusal, objections))))
    waived = [objection.key for objection in objections]
    agenda.run(gm, resolution, board, [agenda.Item(s, secret, override, waived) for s in steps])
    return _after_closing(gm, resolution)


@transaction.atomic
def choose(gm: Member, matter: Matter, option: int) -> Resolution:
    resolution = _claim(gm, matter, shared=False)
    board, items = Board(gm.campaign, matter.scene), agenda.load(resolution)
    if not items:
        raise Refused(_("That choice is no longer open."))
    resolution.agenda = []
    saving.update(resolution, "agenda")
    # If the choice has been closed, there is nothing to choose and the rest goes on.
    if isinstance(items[0].task, Choice) and not agenda.closing_of(board, items[0]):
        items[0] = _chosen(board, items[0], option)
    agenda.run(gm, resolution, board, items)
    return _after_closing(gm, resolution)


def _chosen(board: Board, item: agenda.Item, option: int) -> agenda.Item:
    """Returns the item with the chosen option as its step.

    The choice must already be closed or off the agenda, or its own options would wait for it.
    """
    assert isinstance(item.task, Choice)
    step = agenda.open_options(board, item.task).get(option)
    if step is None:
        raise Refused(_("That choice is no longer open."))
    board.plan(step)
    return replace(item, task=step)


@transaction.atomic
def answer(member: Member, question: Question, option: int) -> None:
    """The character's player answers, or a GM does for them."""
    take_seat(member)
    question = Question.objects.select_related("resolution__post__scene").get(pk=question.pk)
    if not (member.is_gm or question.character.played_by(member)):
        raise Refused(_("That choice is not yours."))
    if question.closed_at or not question.asked_at:
        state = question_notes.state_of(question, member.campaign.system)
        raise Refused(" ".join([_("That choice is no longer open."), state]))
    questions.close(question, answered_by=member)
    board = Board(member.campaign, question.resolution.post.scene)
    item = _chosen(board, agenda.Item.load(member.campaign.system, question.item), option)
    if question.holds:  # so that no GM finishes the post without having seen the answer
        Resolution.objects.filter(pk=question.resolution_id).update(version=F("version") + 1)
    agenda.run(member, question.resolution, board, [item])
    closing.close_questions(member)


@transaction.atomic
def keep_writing(
    gm: Member, resolution: Resolution, narration: str, wounds: Mapping[tuple[str, str], str]
) -> None:
    """Saves a GM's draft narration. `wounds` has descriptions by character and wound."""
    take_chair(gm)
    resolution.narrations.update_or_create(gm=gm, defaults={"text": narration})
    _describe(gm, wounds)


def _describe(gm: Member, wounds: Mapping[tuple[str, str], str]) -> None:
    for (character, wound), text in wounds.items():
        sheet = gm.campaign.characters.get(uuid=character).sheet
        sheets.describe_wound(gm.campaign.system, sheet, wound, text)


@transaction.atomic
def finish(
    gm: Member,
    matter: Matter,
    narration: str,
    wounds: Mapping[tuple[str, str], str] | None = None,
    close: Collection[Intention] = (),
) -> Resolution:
    """Publishes the narration and finishes the resolution.

    With no narration, a post of only secret rolls stays GM-only. A declaration that was added
    earlier and not carried out returns to the queue, unless it is in `close`. One that is added
    only now is answered by the narration.
    """
    resolution = _claim(gm, matter, shared=bool(narration))
    _require_no_choice(resolution)
    if resolution.is_held():
        raise Refused(_("A roll is held for a player’s choice. Wait for it, or close it for them."))
    post, composed = resolution.post, compose(Viewer.of(gm), narration)
    audience.require_something_told(resolution, composed)
    threads.narrate(post, gm, composed)
    _describe(gm, wounds or {})
    resolution.finished_at = timezone.now()
    resolution.save(update_fields=["finished_at"])
    for intention in declarations.Outstanding(
        Board(gm.campaign, matter.scene), resolution
    ).left_over():
        if intention in close:
            declarations.close(intention, Closure.GM)
        elif intention.uuid not in matter.intentions:
            declarations.return_to_queue(intention)
    resolution.intentions.update(state=State.RESOLVED)
    resolution.narrations.filter(gm=gm).delete()
    marks.flag(post, readers.readers(post), "finished")
    events.record(events.Kind.RESOLVED, post)
    return resolution


@transaction.atomic
def send_back(gm: Member, intention: Intention, version: int, question: str) -> None:
    take_chair(gm)
    passages.refuse_in(question)
    [current] = _unchanged(Matter(intention.post.scene, {intention.uuid: version}))
    current.remarks.create(author=gm, kind=Remark.Kind.QUESTION, text=question)
    current.state, current.version = State.SENT_BACK, current.version + 1
    current.save()
    events.record(events.Kind.SENT_BACK, current.post)
