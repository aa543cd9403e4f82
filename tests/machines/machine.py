"""The state machine that both systems share: how a move is played, and what holds after each."""

from collections import Counter
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from random import Random
from unittest import mock

from django.db import transaction
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from campaign.ledger import entropy
from campaign.ledger.verify import verify
from tests.machines.records import MENDS, Log, Stored
from tests.machines.tabs import Tab
from tests.support.dice import secret_for

CHECKS = ("declared", "targets", "questions", "sheets", "pools", "previews", "edits", "sends")
SEEDS = st.binary(min_size=3, max_size=3).map(bytes.hex)
MANNERS = ("once",) * 8 + ("twice", "later")
FAVOURED = 60  # the weight of a move that a run favours, until it is made


class Fault(Exception):
    """One of the `CHECKS` has failed."""


@dataclass
class Send:
    """A form that has been filled in, and the button that sends it."""

    form: Tab
    button: dict = field(default_factory=dict)
    gms_only: bool = True
    accepted: Callable | None = None  # tells the model, and is given the state before
    refused: Callable | None = None  # is given the page, and may return another `Send`


def move(weight, when=lambda machine: True):
    """Marks a method as a move. It returns a `Send`, or nothing if the page offered none."""

    def mark(method):
        method.weight, method.when = weight, when
        return method

    return mark


def calm(game):
    return not game.now.halted


def fighting(game):
    return calm(game) and game.now.encounter


def always(check):
    """Marks a method as an invariant, which belongs to one of the `CHECKS`."""

    def mark(method):
        @wraps(method)
        def checked(machine):
            with machine.checking(check):
                method(machine)

        return invariant()(checked)

    return mark


def _possible_moves(machine):
    # Hypothesis picks among rules evenly, and turns some off for a whole game. A fight needs
    # its moves in proportion, so they are the weighted argument of one rule.
    return st.sampled_from(machine.weighted())


class Machine(RuleBasedStateMachine):
    """Each step's seed decides its choices and its dice, so a game replays from its steps."""

    system: str
    rare_throws = ()  # that make a game interesting, and so fall more often than they should

    @classmethod
    def moves(cls):
        return [name for name in dir(cls) if hasattr(getattr(cls, name), "weight")]

    def weighted(self):
        """Hypothesis's simplest game is made of the first, which does nothing."""
        weights = {name: getattr(self, name).weight for name in self.moves()}
        weights |= {name: FAVOURED for name in self.run.favoured if not self.made[name]}
        weights = {name: weight for name, weight in weights.items() if self.is_possible(name)}
        return ["pause", *Counter(weights).elements()]

    def is_possible(self, name):
        return bool(getattr(self, name).when(self))

    def __init__(self, run):
        super().__init__()
        self.run, self.table = run, run.table
        self.tried, self.made = Counter(), Counter()  # by move
        self.reached = Counter()  # by situation
        self.steps, self.story = [], []
        self.log, self.verified = Log(), 0
        self.tabs, self.sent = [], []
        self.dice = Random(0)
        self.secrets = mock.patch.object(entropy, "new_secret", self._secret)
        self.secrets.start()
        self.savepoint = transaction.savepoint()

    def teardown(self):
        self.secrets.stop()
        transaction.set_rollback(False)
        transaction.savepoint_rollback(self.savepoint)
        self.run.last = self

    @contextmanager
    def checking(self, name):
        """A run can look for one kind of fault, in a version that is known to have others."""
        try:
            yield
        except AssertionError as fault:
            if name in self.run.checks:
                raise Fault(f"{name}: {fault}").with_traceback(fault.__traceback__) from None

    def _secret(self):
        if self.rare_throws and self.dice.random() < 0.15:
            return secret_for(self.dice.choice(self.rare_throws), self.dice.randrange(20))
        return self.dice.randbytes(32)

    def _seed(self, seed):
        self.rng, self.dice = Random(seed), Random(f"dice {seed}")

    def chance(self, probability):
        return self.rng.random() < probability

    @initialize(seed=SEEDS)
    def begin(self, seed):
        self.steps.append(seed)
        self._seed(seed)
        self.set_the_table()
        self.log.read_on(self.table.gm)
        self.now = Stored.read()

    def set_the_table(self):
        raise NotImplementedError

    @rule(name=st.runner().flatmap(_possible_moves), seed=SEEDS, manner=st.sampled_from(MANNERS))
    def play(self, name, seed, manner="once"):
        if name == "pause":
            return
        self.steps.append(f"{name}:{seed}:{manner}".removesuffix(":once"))
        self.story.append(self.steps[-1])
        self._seed(seed)
        if not self.is_possible(name):
            return
        self.tried[name] += 1
        if not (send := getattr(self, name)()):
            return
        if manner == "later":
            self.tabs.append(send)
            self.tell("is left open in a tab")
        elif send := self.submit(send):
            self.made[name] += 1
            if manner == "twice":
                self.send_again(send)

    def submit(self, send, tries=3):
        """Returns what was accepted in the end, if anything was."""
        form, before = send.form, self.now
        page = form.send(send.button)
        self.now = Stored.read()
        self.tell(f"{form.browser.member} sends {self.describe(send)}")
        if send.gms_only and before.roles[form.browser.member.pk] != "gm":
            self.reached["a former GM's tab"] += 1
            with self.checking("sends"):
                assert self.now == before, "someone who is no longer a GM has acted as one"
        if self.now == before:
            self.tell(f"nothing changes ({page.status}) {page.errors}")
            self.reached["a refusal"] += bool(page.errors)
            again = tries > 1 and send.refused and send.refused(page)
            return self.submit(again, tries - 1) if again else None
        entries = self.log.read_on(self.table.gm) if self.now.entries > before.entries else []
        for entry in entries:
            self.tell(f"{entry} {entry.actor or ''} {entry.facts.get('pools') or ''}")
            self.reached[f"entry {entry.type if entry.type in MENDS else entry.kind}"] += 1
        if send.accepted:
            send.accepted(before)
        self.witness(send, before, entries)
        self.sent.append(send)
        return send

    def witness(self, send, before, entries):
        """Holds what one send has logged against what people asked for."""
        raise NotImplementedError

    def send_again(self, send):
        send.form.send(send.button)
        self.tell(f"sends again {self.describe(send)}")
        self.reached["a double send"] += 1
        with self.checking("sends"):
            assert Stored.read() == self.now, "a form that was sent twice acted twice"

    @move(7, lambda self: self.tabs)
    def stale_tab(self):
        return self.tabs.pop(self.rng.randrange(len(self.tabs)))

    @move(1, lambda self: self.sent)
    def back_and_send(self):
        self.send_again(self.rng.choice(self.sent[-6:]))
        self.made["back_and_send"] += 1

    @invariant()
    def the_log_verifies(self):
        if len(self.log.lines) > self.verified:
            self.verified = verify(self.log.lines).entries

    def gm(self):
        gms = [pk for pk, role in self.now.roles.items() if role == "gm"]
        return self.table.browsers[self.rng.choice(gms)]

    def is_down(self, sheet):
        raise NotImplementedError

    def fighters(self):
        actors = map(self.now.actors.get, self.now.encounter["order"])
        return [actor.id for actor in actors if actor.in_play and not self.is_down(actor.sheet)]

    def describe(self, send):
        form = send.form
        return f"{form['action']} {send.button} having changed {form.changed}"

    def tell(self, line):
        for key, actor in self.now.actors.items():
            line = line.replace(key, actor.name)
        self.story.append(f"    {line.strip()}")
