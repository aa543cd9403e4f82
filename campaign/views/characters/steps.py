"""The steps of making a character: the editor's sections, then a review. All are in one form."""

from collections.abc import Sequence
from dataclasses import dataclass

from django import forms
from django.utils.translation import gettext as _

from rules.plug.display import Budget, Review
from rules.plug.editors import Section
from rules.plug.rows import faults_of


@dataclass
class Step:
    number: int
    section: Section
    budgets: list[Budget]
    problems: list[str]
    previous: Section | None = None
    next: Section | None = None


class Steps:
    """`form` has the page's own fields, which head the first step."""

    def __init__(self, sections: Sequence[Section], review: Review, form: forms.Form) -> None:
        self.review, self.own_faults = review, faults_of(form)
        self.has_faults = any(section.faults for section in sections)
        keys = {section.key for section in sections}

        def place(key: str) -> str:
            return key if key in keys else sections[0].key

        self.all: list[Step] = []
        for section in (*sections, Section("review", _("Review"))):
            budgets = [each for each in review.budgets if place(each.section) == section.key]
            breaches = [each.text for each in review.breaches if place(each.section) == section.key]
            # What could not be read counts as 0, so the breaches that follow from it would mislead.
            step = Step(len(self.all) + 1, section, budgets, [*section.faults] or breaches)
            if self.all:
                step.previous, self.all[-1].next = self.all[-1].section, section
            self.all.append(step)

    @property
    def has_problems(self) -> bool:
        return bool(self.own_faults) or any(step.problems for step in self.all)

    def to_open(self, button: str, *, is_blocked: bool) -> Step:
        """After a refusal, the step that holds its cause. A draft is not held to the rules."""
        first, last = self.all[0], self.all[-1]
        if is_blocked:
            return last
        if self.own_faults or button not in ("save", "finish"):
            return first
        faulty = [step for step in self.all if step.section.faults]
        breaching = [step for step in self.all if step.problems and button == "finish"]
        return [*faulty, *breaching, last][0]
