"""The rule systems on offer. docs/development/architecture.md says how to add one."""

from typing import Any

from rules.d100.plug import D100
from rules.plug.system import System
from rules.two_d20.plug import TwoD20

_ALL: list[System[Any]] = [D100(), TwoD20()]
SYSTEMS = {system.key: system for system in _ALL}
