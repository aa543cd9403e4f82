"""The desk's form for choosing who reads the GM's answer."""

from collections.abc import Sequence

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from campaign.play import audience
from campaign.play.models import Intention, Resolution
from campaign.table.errors import ActionError
from campaign.table.models import Viewer
from campaign.threads import readers
from campaign.threads.models import EVERYONE, Audience, Recipients, Scene
from campaign.views.forms.audience_field import AudienceField
from rules.plug.fields import ManyChips, labelled_errors

SHOWN = "circle-shown"  # tells a form with nothing ticked from one that was not sent


class AudienceForm(forms.Form):
    def __init__(
        self,
        viewer: Viewer,
        scene: Scene,
        intentions: Sequence[Intention],
        resolution: Resolution | None,
        data: QueryDict | None,
    ) -> None:
        super().__init__(data if data and SHOWN in data else None)
        if resolution and resolution.post.audience != Audience.GMS:
            self.fixed, self.usual = True, readers.recipients_of(resolution.post)
        else:
            self.fixed, self.usual = False, audience.default_recipients(intentions, resolution)
        self.fields["circle"] = AudienceField(viewer, scene, chosen=self.usual, widget=ManyChips)

    @property
    def private(self) -> bool:
        return self.usual != EVERYONE or bool(self["circle"].value())

    def chosen(self) -> Recipients | None:
        if self.fixed or not self.is_bound:
            return None
        if not self.is_valid():
            raise ActionError(" ".join(labelled_errors(self)))
        circle: Recipients = self.cleaned_data["circle"]
        return circle

    def require_private_for(self, others: Sequence[Intention]) -> None:
        """Refuses a public answer to private `others`, which the default audience ignored."""
        private = [each for each in others if each.post.audience != Audience.EVERYONE]
        if private and (self.chosen() or self.usual) == EVERYONE:
            raise ActionError(
                _(
                    "%(name)s declared in private, and this answer is for the whole scene. "
                    "Nothing was rolled or posted. Answer in private, or open that intention "
                    "from the queue."
                )
                % {"name": private[0].who}
            )

    def require_whole_scene(self) -> None:
        """Refuses a private post, for an action that shows in the tracker, clock or pools."""
        if (self.chosen() or self.usual) != EVERYONE:
            raise ActionError(
                _(
                    "The whole scene sees what this changes, so it cannot go in a private post. "
                    "Nothing was rolled. Do it in a post for everyone, or in a private scene."
                )
            )
