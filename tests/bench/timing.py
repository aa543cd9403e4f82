"""How samples are taken and reported."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median, quantiles

Figures = dict[str, float]


class Failed(Exception):
    """What was measured is not what was meant to be, so no figure can be trusted."""


def require(holds: object, fault: str) -> None:
    if not holds:
        raise Failed(fault)


@dataclass(frozen=True)
class Method:
    warm_ups: int = 20
    reads: int = 200
    writes: int = 100

    def sample(self, count: int, take: Callable[[], float]) -> list[float]:
        """One after another, never at once."""
        return [take() for _ in range(self.warm_ups + count)][self.warm_ups :]


def report(name: str, milliseconds: list[float], queries: int) -> Figures:
    middle, slow = median(milliseconds), quantiles(milliseconds, n=20, method="inclusive")[-1]
    print(
        f"{name:<24} median {middle:6.1f} ms   p95 {slow:6.1f} ms {queries:4} queries", flush=True
    )
    return {
        f"{name}_ms": round(middle, 2),
        f"{name}_p95_ms": round(slow, 2),
        f"{name}_queries": queries,
    }


def note(name: str, value: float) -> Figures:
    print(f"{name:<24} {round(value, 1)}", flush=True)
    return {name: round(value, 1)}
