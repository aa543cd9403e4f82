"""Momentum, Threat and Fortune by ruling B8, from the entries that stand. It uses no product code.

It takes from an entry only what was done (dice bought, a margin won), never a pool's value.
"""

from collections import Counter

CAP = 6
STARTING_THREAT = 2
STARTING_FORTUNE = 3
PRICES = {"question": 1, "fact": 2, "hinder": 2, "time": 2, "minor": 1, "action": 2}
PRICES |= {"damage": 1, "treat": 2, "early": 1}
ACTIONS = ("early", "action", "minor")


def price(spend, count):
    return sum(range(count + 1)) if spend == "die" else PRICES[spend] * count


class Pools:
    """`entries` come with the numbers of their rolls, by which `charged` and `short` count."""

    def __init__(self, entries, npcs, charged):
        self.npcs = npcs
        self.momentum = self.threat = 0
        self.fresh = Counter()  # won beyond the cap: its winner's to spend until the next test
        self.fortune = Counter()
        self.short = Counter()  # spent, but never there
        for number, entry in entries:
            self.missing = 0
            self._take(entry)
            if self.missing:
                self.short[number] = self.missing
                self.threat += min(self.missing, charged[number])

    def _take(self, entry):
        facts = entry.facts
        for use in facts.get("fortune", ()):
            self._give(use["by"]["id"], -use["points"])
        if entry.kind in ("test", "again"):
            self._test(entry)
            return
        self._pay(facts.get("spent", ()))
        named = [each["id"] for each in facts.get("for", ())]
        if entry.kind == "complication":
            self.threat += facts["as_threat"]
        elif entry.kind == "decree":
            added = {pool: after - before for pool, (before, after) in facts["pools"].items()}
            self.momentum = max(0, min(CAP, self.momentum + added.get("momentum", 0)))
            self.threat = max(0, self.threat + added.get("threat", 0))
            for actor in named:
                self._give(actor, facts["points"])
        elif entry.kind == "scene_ends":
            self.momentum, self.fresh = max(0, self.momentum - 1), Counter()
        elif entry.kind in ("adventure", "enlist"):
            if entry.kind == "adventure":
                self.momentum, self.threat, self.fresh = 0, 0, Counter()
            for actor in named:
                self.threat += STARTING_THREAT
                self.fortune[actor] = STARTING_FORTUNE
        elif entry.kind == "amendment":
            for change in facts["changes"]:
                if change.get("key") == "fortune":
                    self.fortune[entry.actor] = change["after"]

    def _give(self, actor, points):
        self.fortune[actor] = max(0, self.fortune[actor] + points)

    def _test(self, entry):
        spent, settled = entry.facts.get("spent", ()), entry.outcome in ("success", "failure")
        self._pay(each for each in spent if each["spend"] in ACTIONS)
        if entry.kind == "test" or settled:
            self.fresh = Counter()
        self._pay(each for each in spent if each["spend"] == "die")
        if margin := entry.facts.get("margin"):
            winner = entry.facts["sides"][entry.outcome == "failure"]["actor"]["id"]
            if winner in self.npcs:
                self.threat += margin
            else:
                self.fresh[winner] = margin
        self._pay(each for each in spent if each["spend"] not in (*ACTIONS, "die"))
        for winner in self.fresh if settled else ():
            banked = min(self.fresh[winner], CAP - self.momentum)
            self.momentum += banked
            self.fresh[winner] -= banked

    def _pay(self, payments):
        for paid in payments:
            payer, cost = paid["by"]["id"], price(paid["spend"], paid["count"])
            if payer in self.npcs:
                self.threat = max(0, self.threat - cost)
                continue
            self.threat += paid["threat"]  # what the player agreed to give stays given
            cost -= paid["threat"]
            from_fresh = min(cost, self.fresh[payer])
            from_pool = min(cost - from_fresh, self.momentum)
            self.fresh[payer] -= from_fresh
            self.momentum -= from_pool
            self.missing += cost - from_fresh - from_pool
