"""The rule systems on offer. A new system is registered here and nowhere else."""

from typing import Any

from rules.d100.plug import D100
from rules.plug.system import System

SYSTEMS: dict[str, System[Any]] = {system.key: system for system in [D100()]}
