"""What a combatant means to do in a round."""

from dataclasses import dataclass
from enum import StrEnum

from rules.engine import Modifier

HORDE = "horde"  # a target that is no character


class Action(StrEnum):
    ATTACK = "attack"
    DEFEND = "defend"
    RELOAD = "reload"
    UNJAM = "unjam"
    PICK_UP = "pick_up"
    FINISH_OFF = "finish_off"
    OTHER = "other"
    WAIT = "wait"


class Mode(StrEnum):
    SINGLE = "single"
    BURST = "burst"
    ONE_THIRD = "one_third"
    TWO_THIRDS = "two_thirds"
    MAGAZINE = "magazine"

    @property
    def thirds(self) -> int:
        """How much of a full magazine automatic fire spends; 0 for the other modes."""
        return {Mode.ONE_THIRD: 1, Mode.TWO_THIRDS: 2, Mode.MAGAZINE: 3}.get(self, 0)

    @property
    def bonus(self) -> int:
        return 5 if self is Mode.BURST else 10 * self.thirds

    def rounds(self, capacity: int) -> int:
        if self.thirds:
            return max(1, capacity * self.thirds // 3)
        return 3 if self is Mode.BURST else 1


@dataclass(frozen=True)
class Order:
    action: Action = Action.WAIT
    victim: str = ""
    weapon: str | None = None
    skill: str | None = None
    modifiers: tuple[Modifier, ...] = ()
    mode: Mode = Mode.SINGLE
    shots: int = 1
    others: tuple[str, ...] = ()
    point_blank: bool = False
    head: bool = False
    anyway: bool = False
    doubles: bool = True
    guarded: bool = False  # busy with something else, but may defend at half
    stays: bool = False  # crossing open ground: waits for someone
    helped: bool = False  # crossing open ground: is carried or held up
    declarations: tuple[str, ...] = ()  # stamps of the declarations that this order answers
