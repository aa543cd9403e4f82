"""A short soak on each database, and proof that each of its checks can fail."""

import json
import tempfile
from collections import Counter
from copy import deepcopy
from pathlib import Path

import pytest

from tests.soak import __main__ as command
from tests.soak import checks
from tests.soak.evidence import MARK, Failure, figures_in
from tests.soak.processes import comes_true
from tests.soak.report import report
from tests.soak.run import Plan, soak

pytestmark = pytest.mark.site


def lose_a_post(run):
    mark = next(mark for mark in run.seen.acknowledged if mark.startswith("post"))
    run.posts = [body for body in run.posts if mark not in MARK.findall(body)]
    return checks.posts, f"{mark} is there 0 times"


def double_a_post(run):
    run.posts.append(next(body for body in run.posts if MARK.search(body)))
    return checks.posts, "is there 2 times"


def lose_a_roll(run):
    run.seen.acknowledged.append("roll99x1")
    return checks.rolls, "roll99x1 is there 0 times"


def double_a_roll(run):
    log = run.logs["Table 1", "gm"]
    log.append(next(line for line in log if MARK.search(line)))
    return checks.rolls, "is there 2 times"


def acknowledge_nothing(run):
    run.seen.acknowledged.clear()
    return checks.rolls, "proves nothing"


def drop_an_entry(run):
    del run.logs["Table 2", "player"][1]
    return checks.logs, "Table 2, as its player has it: entry #1"


def cut_a_log_short(run):
    table, head = run.seen.heads[0]
    log = run.logs[table, "gm"]
    del log[[json.loads(line)["hash"] for line in log].index(head) :]
    return checks.logs, f"has lost the entry {head}"


def heal_off_the_record(run):
    wounded = next(sheet for sheet in run.sheets.values() if sheet.get("wounds"))
    wounded["wounds"]["w1"]["unhealed"] -= 1
    return checks.sheets, "is not what its entries give"


def apply_damage_twice(run):
    log = run.logs["Table 2", "gm"]
    log.append(next(line for line in reversed(log) if '"path":["stress"]' in line))
    return checks.sheets, "never had"


def show_damage_to_a_player(run):
    wounded = next(sheet for sheet in run.sheets.values() if sheet.get("wounds"))
    damage = wounded["wounds"]["w1"]["damage"]
    run.seen.shown(run.tables[0].seats[1], "GET /leak/", f"<b>−{damage:,}</b>")
    return checks.secrecy, f"{damage} was in GET /leak/, to player"


def show_stress_to_a_spectator(run):
    sheet = next(sheet for sheet in run.sheets.values() if "stress" in sheet)
    run.seen.shown(run.tables[1].seats[-1], "a mail", f"{sheet['stress']}/?")
    return checks.secrecy, "a mail, to spectator"


def send_a_gm_only_part(run):
    run.seen.shown(run.tables[0].seats[1], "GET /leak/", "<span data-gm-only>")
    return checks.secrecy, "a GM-only part"


def blind_the_gms(run):
    run.seen.gm_figures.clear()
    return checks.secrecy, "proves nothing"


def leave_an_event(run):
    run.backlog["events"] = 1
    return checks.background, "events left: 1"


def send_no_mail(run):
    run.mail = 0
    return checks.background, "no mail"


def fail_between_outages(run):
    run.outages += [(-9, -8), (-5, -4)]
    run.seen.failures.append(Failure("GET /broken/", 500, -7, -6))
    return checks.errors, "GET /broken/ gave 500"


def go_unanswered_without_faults(run):
    run.faults = Counter()
    run.seen.failures.append(Failure("GET /silent/", None, 0, 1))
    return checks.errors, "GET /silent/ got no answer"


def lock_the_database(run):
    run.output += "OperationalError: database is locked"
    return checks.errors, "database is locked"


def refuse_a_member(run):
    run.seen.surprises.append("POST /scene/ gave 403.")
    return checks.play, "gave 403"


def leave_a_table_idle(run):
    run.seen.resolved_at.remove("Table 2")
    return checks.play, "nothing was resolved at Table 2"


TAMPERINGS = [
    *(lose_a_post, double_a_post, lose_a_roll, double_a_roll, acknowledge_nothing),
    *(drop_an_entry, cut_a_log_short, heal_off_the_record, apply_damage_twice),
    *(show_damage_to_a_player, show_stress_to_a_spectator, send_a_gm_only_part, blind_the_gms),
    *(leave_an_event, send_no_mail, fail_between_outages, go_unanswered_without_faults),
    *(lock_the_database, refuse_a_member, leave_a_table_idle),
]


def processes_in(folder):
    def works_there(process):
        try:
            return (process / "cwd").readlink().is_relative_to(folder)
        except OSError:
            return False

    return list(filter(works_there, Path("/proc").glob("[0-9]*")))


@pytest.mark.smoke
@pytest.mark.redis
@pytest.mark.parametrize(
    "database", ["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)]
)
def test_nothing_is_lost_under_faults_and_each_check_can_fail(database, monkeypatch, capsys):
    # Not `tmp_path`, which PostgreSQL's own user may not enter.
    with tempfile.TemporaryDirectory() as folder:
        run = soak(Plan(database, seconds=10, members=8, seed=1, faults=True), Path(folder))
        assert comes_true(lambda: not processes_in(folder))
    lines, passed = report(run)
    assert passed, "\n".join([*lines, run.output[-5000:]])
    assert len(run.faults) == {"sqlite": 4, "postgres": 5}[database]
    assert {table.system for table in run.tables} == {"d100", "two_d20"}

    failed = set()
    for tamper in TAMPERINGS:
        check, words = tamper(spoiled := deepcopy(run))
        assert words in "\n".join(check(spoiled)), tamper.__name__
        failed.add(check)
    assert failed == checks.CHECKS.keys()

    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setattr(tempfile, "tempdir", folder)
        for evidence, status, said in ((run, 0, "passed"), (spoiled, 1, "FAILED    Every table")):
            monkeypatch.setattr(command, "soak", lambda plan, folder, found=evidence: found)
            assert command.main(["--database", database]) == status
            assert said in capsys.readouterr().out
            assert len(list(Path(folder).iterdir())) == status  # kept only after a failure


def test_a_run_that_cannot_be_made_says_why(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert command.main(["--database", "sqlite"]) == 2
    assert "Redis is not installed" in capsys.readouterr().out


def test_figures_are_told_from_hashes_and_times():
    text = '<i>123456/987,654,321</i> "a123456f" 12345678-1234 12:00:00.654321+00:00 −222333.'
    assert figures_in(text) == {123456, 987654321, 222333}
