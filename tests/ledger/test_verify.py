import os
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

from campaign.ledger.models import Type, Visibility
from campaign.ledger.verify import Report, verify
from campaign.ledger.verify_errors import MESSAGES
from campaign.ledger.verify_records import TYPES, VISIBILITIES
from candil.cli import main
from tests.ledger import forgeries
from tests.ledger.forgeries import add, rehashed, text_of, verdict, whole_log
from tests.support.verifier import LAYERS

CASES = forgeries.cases()
ROOT = Path(__file__).parents[2]


@pytest.fixture
def command(tmp_path, capsys):
    def run(content, *options):
        file = tmp_path / "log.jsonl"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        with pytest.raises(SystemExit) as exit:
            main(["verify", str(file), *options])
        return exit.value.code, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("name", CASES)
def test_a_log_is_sound_or_fails_at_its_first_bad_entry(name):
    text, fault = CASES[name]
    found = verdict(text)
    assert (None if isinstance(found, Report) else found) == fault
    assert fault is None or fault[1] in MESSAGES


def test_the_verifier_knows_every_type_and_visibility():
    assert (list(TYPES), list(VISIBILITIES)) == (Type.values, Visibility.values)


def test_the_report_says_what_is_still_sealed_or_secret():
    log = forgeries.players_log()
    log[0]["summary"]["words"] = {}
    counts = {"entries": 8, "disclosed": 5, "sealed": 2, "hidden": 1, "dice": 6, "mended": 2}
    assert verdict(text_of(log)) == Report(log[0]["hash"], log[-1]["hash"], struck=1, **counts)


def test_a_change_to_any_value_of_a_played_log_fails_at_its_entry(played, records):
    log = records("gm")[: played["choice"].number + 1]
    found = {path: verdict(text) for path, text in forgeries.each_value_changed(log)}
    assert {path[1] for path in found} == {"hash", "header", *LAYERS}
    assert [p for p, f in found.items() if isinstance(f, Report) or f[0] != p[0]] == []


def test_a_tail_cut_or_rewritten_is_caught_by_a_head():
    log = whole_log()
    head = log[-1]["hash"]
    other = forgeries.forged(1, "header", "time", to="2001-01-01T00:00:00Z")
    assert verdict(text_of(log[:-1]), head) == verdict(text_of(other), head) == (None, "head")
    assert verdict(text_of(add(log, "roll")), head).known_head == forgeries.OPEN


def test_the_rules_are_replayed(played, records):
    log, number = records("gm")[: played["open"].number + 1], played["open"].number
    assert verdict(text_of(log)).effects == len(log)
    log[number]["summary"]["content"]["outcome"] = "failure"
    assert verdict(text_of(rehashed(log))) == (number, "rules")
    log[number]["summary"]["content"]["facts"]["ruled"] = True
    assert verdict(text_of(rehashed(log))) == (number, "rules")
    log[number]["summary"]["content"]["facts"] = []
    assert verdict(text_of(rehashed(log))) == (number, "rules")


def test_a_log_is_not_held_in_memory():
    log = add([], "start")
    for _ in range(40):
        add(log, "roll", facts={"padding": "x" * 50_000})
    lines = text_of(log).splitlines()
    tracemalloc.start()
    try:
        assert verify(lines).entries == 41
        _now, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < sum(map(len, lines)) / 4


def test_the_command_needs_no_django_and_makes_no_folder(played, records, tmp_path):
    file = tmp_path / "log.jsonl"
    file.write_text(text_of(log := records("gm")), encoding="utf-8")
    script = "import sys; sys.modules['django'] = None; from candil.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", script, "verify", file, "--head", log[2]["hash"]],
        env=os.environ | {"CANDIL_DATA": str(tmp_path / "data")},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "as entry #2" in done.stdout
    assert list(tmp_path.iterdir()) == [file]


def test_the_command_names_the_first_bad_entry_and_why(command):
    assert command("\n" + CASES["a better die"][0]) == (
        1,
        "FAILED: entry #1 (line 3): its dice do not follow from its secret\n",
    )


@pytest.mark.parametrize("name", ["a rekey", "a rekey with no Detail"])
def test_the_command_warns_of_a_rekey(command, name):
    status, said = command(CASES[name][0])
    assert status == 0
    assert "entries made after #7 may have been dropped" in said


def test_a_head_is_taken_as_it_is_copied(command):
    log = whole_log()
    assert command(text_of(log), "--head", f" #3 {log[3]['hash'].upper()} ")[0] == 0
    status, said = command(text_of(log), "--head", log[3]["hash"][:12])
    assert status == 2
    assert "all 64 hex digits" in said


@pytest.mark.parametrize(
    ("content", "status", "said"),
    [
        (text_of(whole_log()).encode("utf-16"), 0, "OK"),
        (text_of(whole_log()).encode("cp1252"), 1, "not UTF-8"),
        (bytes(range(256)), 1, "FAILED"),
        (b"\xff\xfe\x00", 1, "FAILED"),
        (b"[" * 100_000, 1, "FAILED"),
    ],
    ids=["UTF-16", "Windows-1252", "binary", "half a character", "bottomless"],
)
def test_any_bytes_get_an_answer(command, content, status, said):
    answer = command(content)
    assert (answer[0], said in answer[1]) == (status, True)


def test_a_missing_file_is_named(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["verify", str(tmp_path / "gone.jsonl")])
    assert "gone.jsonl: No such file" in capsys.readouterr().err
