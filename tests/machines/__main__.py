"""The long run of the state machines. See docs/development/random-games.md."""

import argparse
import gc
import logging
import os
import secrets
import sys
import time
import traceback
from collections import Counter
from itertools import count

import django
from django.test.utils import override_settings, setup_databases, teardown_databases

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from tests.machines.machine import CHECKS  # noqa: E402
from tests.machines.runs import GAMES, Run, Tally, origin  # noqa: E402


def _arguments():
    parser = argparse.ArgumentParser(prog="bin/machines", description="Plays random games.")
    parser.add_argument("--minutes", type=float, default=10, help="how long to play (10)")
    parser.add_argument("--moves", type=int, default=60, help="in each game (60)")
    parser.add_argument("--system", choices=GAMES, help="play this one alone")
    parser.add_argument("--seed", type=int, help="of the first game (a fresh one)")
    parser.add_argument("--only", choices=CHECKS, help="look for this kind of fault alone")
    parser.add_argument("--replay", metavar="STEPS", help="play one game, as a fault printed it")
    parser.add_argument("--shrink", action="store_true", help="drop the steps that it can spare")
    arguments = parser.parse_args()
    if arguments.replay and not arguments.system:
        parser.error("--replay needs --system")
    if arguments.shrink and not arguments.replay:
        parser.error("--shrink needs --replay")
    return arguments


def _report(fault):
    print(*traceback.format_exception(fault, limit=-8), sep="", flush=True)


def _replay(arguments, checks):
    with Run.of(arguments.system, checks) as run:
        try:
            run.replay(arguments.replay.split())
        except Exception as fault:
            _report(run.shrink(fault) if arguments.shrink else fault)
            return 1
        print(*run.last.story, sep="\n")
    return 0


def _search(arguments, checks):
    """Goes on after a fault, and tells its game the first time that it is met."""
    deadline = time.monotonic() + 60 * arguments.minutes
    first = secrets.randbelow(10**9) if arguments.seed is None else arguments.seed
    tallies = {system: Tally() for system in GAMES if arguments.system in (None, system)}
    faults = Counter()
    print(f"Playing for {arguments.minutes:g} minutes from seed {first}.", flush=True)
    for seed in count(first):
        for system, tally in tallies.items():
            try:
                with Run.of(system, checks, tally) as run:
                    run.play(seed, arguments.moves)
            except Exception as fault:
                faults[system, origin(fault)] += 1
                if faults[system, origin(fault)] == 1:
                    print(f"\nFault {len(faults)}, in {system} with seed {seed}:")
                    _report(fault)
                else:
                    print(f"\nAgain: {fault}\n{fault.__notes__[-1]}", flush=True)
        if time.monotonic() > deadline:
            break
    for system, tally in tallies.items():
        _summarise(system, tally)
    print(f"\nFailed games: {faults.total()}. CPU time: {time.process_time():.0f} s.")
    return faults.total()


def _summarise(system, tally):
    print(f"\n{system}: {tally.games} sound games, {tally.tried.total()} moves.")
    moves = (f"{name} {tally.made[name]}/{tally.tried[name]}" for name in GAMES[system].moves())
    print("Accepted, of those tried:", "; ".join(moves))
    print("Reached:", "; ".join(f"{what} {n}" for what, n in sorted(tally.reached.items())))


def main():
    arguments = _arguments()
    checks = [arguments.only] if arguments.only else CHECKS
    logging.disable(logging.ERROR)  # refusals are logged, and a view's error is raised here
    databases = setup_databases(0, interactive=False, serialized_aliases=[])
    gc.freeze()  # as the server does
    gc.set_threshold(20_000)
    try:
        with override_settings(ALLOWED_HOSTS=["testserver"]):
            return bool((_replay if arguments.replay else _search)(arguments, checks))
    finally:
        teardown_databases(databases, 0)


if __name__ == "__main__":
    sys.exit(main())
