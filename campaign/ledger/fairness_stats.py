"""Statistics for the fairness page: how much fair dice vary by chance."""

import math


def chi_squared_p_value(counts: list[int]) -> float:
    """How often fair dice fall at least this unevenly among equal bins: Pearson's test."""
    expected = sum(counts) / len(counts)
    half = sum((count - expected) ** 2 for count in counts) / expected / 2
    if half == 0:
        return 1.0
    # The upper tail of chi-squared, which is a finite sum for whole degrees of freedom.
    freedom = len(counts) - 1
    powers = (step + freedom % 2 / 2 for step in range(freedom // 2))
    terms = (math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(1.0, sum(terms) + (math.erfc(math.sqrt(half)) if freedom % 2 else 0.0))


def usual_range(thrown: int, bins: int) -> tuple[int, int]:
    """The counts between which one bin stays at least 19 times in 20."""
    share = 1 / bins
    least = max(0, int(thrown * share - 8 * math.sqrt(thrown * share)))
    low, below = None, 0.0
    for count in range(least, thrown + 1):
        ways = math.lgamma(thrown + 1) - math.lgamma(count + 1) - math.lgamma(thrown - count + 1)
        below += math.exp(ways + count * math.log(share) + (thrown - count) * math.log1p(-share))
        if low is None and below > 0.025:
            low = count
        if below >= 0.975:
            break
    return low or 0, count


def usual_drift(thrown: int, sides: int) -> float:
    """How far the average of fair dice stays from the middle, about 19 times in 20."""
    return 1.96 * math.sqrt((sides**2 - 1) / 12 / thrown)
