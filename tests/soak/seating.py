"""Seats the members, in a process that has the site's settings, and prints their tables."""

import random
import sys
from dataclasses import replace
from typing import Any

import django
import msgspec

from rules.d100 import sheet as d100
from rules.two_d20 import sheet as two_d20
from tests.soak.evidence import Seat, Table

MOST_CAMPAIGNS = 5
LEGAL = {"d100": d100.Sheet(60, 65, 65, 60), "two_d20": two_d20.Sheet()}
ROUTES = ("campaign", "cast", "log", "log_jsonl", "log_csv", "search")


def _hardy(sheet: Any, chance: random.Random) -> Any:
    """So hardy that nobody dies, and that each figure can be told from any other number."""
    vast = chance.randrange(500_000_000, 1_000_000_000)
    if isinstance(sheet, d100.Sheet):
        return replace(sheet, body=vast)
    return replace(sheet, stress_limit=vast, stress=chance.randrange(200_000, 900_000), slots=999)


def _table(place: int, numbers: range, chance: random.Random) -> Table:
    from django.conf import settings
    from django.test import Client
    from django.urls import reverse

    from campaign.play.actions import campaigns, characters
    from campaign.table.actions import members
    from campaign.table.models import Member, User
    from campaign.threads import actions as threads

    def account(number: int) -> User:
        address = f"member{number}@example.org"
        return User.objects.create_user(address, None, name=f"Member {number}", confirmed=True)

    def seat(number: int, member: Member) -> Seat:
        assert member.user
        client = Client()
        client.force_login(member.user)
        session = client.cookies[settings.SESSION_COOKIE_NAME].value
        return Seat(number, str(member.role), member.user.email, session)

    system, name = list(LEGAL)[place % len(LEGAL)], f"Table {place + 1}"
    gm = campaigns.create_campaign(account(numbers[0]), system, campaigns.Settings(name))
    seats, heroes = [seat(numbers[0], gm)], []
    for number in numbers[1:]:
        role = "spectator" if number == numbers[-1] else "player"
        member = members.join(account(number), members.invite(gm, role))
        seats.append(seat(number, member))
        if role == "player":
            hero = characters.pregenerate(gm, f"Hero {number}", LEGAL[system], member)
            characters.amend(gm, hero, _hardy(hero.sheet_state, chance), "A hard life")
            hero.sheet.refresh_from_db()
            heroes.append(hero)
    npc = characters.create_npc(gm, "The miller", _hardy(LEGAL[system], chance))
    scene = threads.open_scene(gm, "The mill", "The wheel has stopped.")
    slug = gm.campaign.slug
    return Table(
        name,
        system,
        seats,
        {route: reverse(route, args=[slug]) for route in ROUTES}
        | {route: reverse(route, args=[slug, scene.uuid]) for route in ("scene", "live")}
        | {route: reverse(route) for route in ("home", "queue", "notifications")},
        [reverse("character", args=[slug, hero.uuid]) for hero in heroes],
        {str(npc.uuid): npc.sheet.data},
        [hero.sheet.data["body"] for hero in heroes if system == "d100"],
    )


def main(members: int, seed: int) -> None:
    django.setup()
    count, chance = min(MOST_CAMPAIGNS, max(len(LEGAL), members // 4)), random.Random(seed)
    tables = [_table(place, range(place + 1, members + 1, count), chance) for place in range(count)]
    sys.stdout.buffer.write(msgspec.json.encode(tables))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
