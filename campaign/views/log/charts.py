"""Lays out a distribution of dice as a bar chart, for templates/log/_chart.html."""

from dataclasses import dataclass

from campaign.ledger import fairness_stats as odds
from campaign.ledger.fairness import Histogram, Verdict

# In the SVG's viewBox units. Integers, so that no locale writes a decimal comma.
LEFT, WIDTH, FLOOR, HEIGHT = 40, 400, 150, 140
RAREST = 1_000_000


@dataclass(frozen=True)
class Bar:
    label: str
    count: int
    x: int
    y: int
    width: int
    height: int
    centre: int


@dataclass(frozen=True)
class Chart:
    spread: Histogram
    verdict: Verdict
    bars: list[Bar]
    expected: float
    expected_y: int
    low: int
    high: int
    band_y: int
    band_height: int
    ticks: list[tuple[int, int]]
    averages: tuple[float, float]
    percent: int
    once_in: int


def chart(spread: Histogram, charts: int) -> Chart:
    counts, step = spread.counts, spread.width
    low, high = odds.usual_range(spread.thrown, len(counts))
    expected, top = spread.thrown / len(counts), max(*counts, high)
    slot = WIDTH / len(counts)

    def y(count: float) -> int:
        return FLOOR - round(HEIGHT * count / top)

    bars = [
        Bar(
            label=f"{place * step + 1}–{(place + 1) * step}" if step > 1 else str(place + 1),
            count=count,
            x=LEFT + round(slot * (place + 0.2)),
            y=y(count),
            width=round(slot * 0.6),
            height=FLOOR - y(count),
            centre=LEFT + round(slot * (place + 0.5)),
        )
        for place, count in enumerate(counts)
    ]
    drift = odds.usual_drift(spread.thrown, spread.sides)
    return Chart(
        spread,
        spread.verdict(charts),
        bars,
        expected,
        y(expected),
        low,
        high,
        band_y=y(high),
        band_height=y(low) - y(high),
        ticks=[(count, y(count)) for count in sorted({0, top // 2, top})],
        averages=(max(1, spread.middle - drift), min(spread.sides, spread.middle + drift)),
        percent=min(99, round(100 * spread.chance)),
        # The test is approximate, and this far into the tail only one digit is reliable.
        once_in=int(float(f"{1 / max(spread.chance, 1 / RAREST):.0e}")),
    )
