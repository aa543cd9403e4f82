"""Sound and unsound logs, written from docs/development/roll-log.md with every secret known.

The verifiers in Python and in JavaScript both answer for every case here.
"""

import io
import json
from copy import deepcopy

from campaign.ledger.verify import verify
from campaign.ledger.verify_errors import VerificationError
from campaign.ledger.verify_records import lines_of
from tests.support.verifier import LAYERS, digest, encode, faces, salt_of

ROLL, SEALED, SECRET, CORRECT, VOID, OPENED, OPEN = range(1, 8)
THROW = (100, 6, 1000)
SOMEONE = "11111111-1111-4111-8111-111111111111"


def secret_of(number):
    return bytes.fromhex(digest(b"secret %d" % number))


def add(log, type, visibility="open", *, sides=(), refers=None, facts=None, secret=None, **detail):
    secret = secret or secret_of(len(log))
    name = digest(b"\xff" * 32 + "Inés".encode())
    dice = [{"sides": s, "face": f} for s, f in zip(sides, faces(secret, sides), strict=True)]
    read = detail.get("reused", dice)
    summary = {
        "kind": "dice" if read else type,
        "by": SOMEONE,
        "post": None,
        "intentions": [],
        "actor": {"id": SOMEONE, "name": {"words": name}},
        "modifiers": [],
        "attempt": 1,
        "override": None,
        "sealed": visibility == "sealed",
        "outcome": "rolled" if read else "",
        # JavaScript would list these two keys the other way round.
        "facts": {"10": -1, "9": None} | (facts or {}),
    }
    detail |= {"secret": secret.hex(), "dice": dice, "facts": {}}
    detail["system"] = {"key": "d100", "version": 1, "house": {"zero_tens": 10}}
    if read:
        summary["facts"]["notation"] = "+".join(f"1d{die['sides']}" for die in read)
        shown = [{"sides": d["sides"], "value": d["face"], "sign": 1, "kept": True} for d in read]
        detail["facts"] = {"faces": shown, "total": sum(die["face"] for die in read)}
    effects = {"facts": {}, "changes": []}
    header = {"format": 1, "time": "2026-01-02T03:04:05Z", "type": type, "refers": refers}
    header |= {"visibility": visibility, "next_secret": digest(secret_of(len(log) + 1))}
    words = {name: {"salt": "ff" * 32, "text": "Inés"}}
    log.append(
        {
            "header": header,
            "summary": {"salt": salt_of(secret, "summary"), "content": summary, "words": words},
            "detail": {"salt": salt_of(secret, "detail"), "content": detail, "words": {}},
            "effects": {"salt": "ee" * 32, "content": effects, "words": {}},
        }
    )
    return rehashed(log)


def rehashed(log):
    """What a forger would do last: make every hash agree again."""
    previous = None
    for number, record in enumerate(log):
        record["header"] |= {"number": number, "previous": previous}
        for name in record.keys() & LAYERS:
            salt, content = bytes.fromhex(record[name]["salt"]), encode(record[name]["content"])
            record["header"][name] = digest(salt + content)
        previous = record["hash"] = digest(encode(record["header"]))
    return log


def corrected_override(**detail):
    log = add(whole_log(), "override", refers=CORRECT, facts={"ruled": True})
    return add(log, "correct", refers=len(log) - 1, **detail)


def whole_log():
    log = add([], "start")
    for visibility in ("open", "sealed", "secret"):
        add(log, "roll", visibility, sides=THROW)
    add(log, "correct", refers=ROLL, reused=deepcopy(log[ROLL]["detail"]["content"]["dice"]))
    add(log, "void", "sealed", refers=SEALED)
    add(log, "roll", "secret", sides=THROW)
    return add(log, "open", facts={"opens": [OPENED]})


def players_log():
    log = whole_log()
    for record in log:
        del record["effects"]
    del log[SEALED]["detail"], log[VOID]["detail"], log[SECRET]["detail"], log[SECRET]["summary"]
    return log


def text_of(log):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in log)


def changed(log, *path, to):
    holder = log
    for step in path[:-1]:
        holder = holder[step]
    holder[path[-1]] = to
    return log


def without(number, *layers):
    log = players_log()
    for name in layers:
        del log[number][name]
    return log


def lacking(layer, field):
    log = whole_log()
    del log[ROLL][layer]["content"][field]
    return rehashed(log)


def hidden_rekey():
    log = add(players_log(), "rekey", "secret")
    for name in LAYERS:
        del log[-1][name]
    return log


def reordered(*numbers):
    return [whole_log()[number] for number in numbers]


def forged(*path, to):
    return rehashed(changed(whole_log(), *path, to=to))


def forked():
    """Two histories that part at one entry, joined after it."""
    other = forged(SEALED, "header", "time", to="2026-01-02T03:04:06Z")
    return whole_log()[: SEALED + 1] + other[SEALED + 1 :]


def words_cut_short():
    log = whole_log()
    [words] = log[ROLL]["summary"]["words"].values()
    words |= {"salt": words["salt"] + b"I".hex(), "text": "nés"}
    return log


def stray_words():
    words = {digest(bytes(32) + b"planted"): {"salt": "00" * 32, "text": "planted"}}
    return changed(whole_log(), ROLL, "detail", "words", to=words)


def cases():
    """By name: the file's text, and its first bad entry with the fault, or None if it is sound."""
    text, last, other = text_of(whole_log()), OPEN + 1, bytes(32)
    thrown = whole_log()[ROLL]["detail"]["content"]["dice"]
    die = (ROLL, "detail", "content", "dice", 0)
    logs = {
        "a GM's": (whole_log(), None),
        "a player's": (players_log(), None),
        "struck out": (changed(whole_log(), ROLL, "summary", "words", to={}), None),
        "a cut tail": (whole_log()[:-1], None),
        "a rekey": (add(add(whole_log(), "rekey", secret=other), "roll", sides=THROW), None),
        "a rekey with no Detail": (hidden_rekey(), None),
        "a die of one side": (add(whole_log(), "roll", sides=[1]), None),
        "corrected twice": (add(whole_log(), "correct", refers=CORRECT, reused=thrown), None),
        "overridden, then corrected": (corrected_override(reused=thrown), None),
        "overridden, then corrected with other dice": (
            corrected_override(reused=thrown[::-1]),
            (last + 1, "reused"),
        ),
        "overridden, then corrected with no dice": (corrected_override(), (last + 1, "reused")),
        "no beginning": (whole_log()[1:], (0, "number")),
        "dropped": (reordered(0, 2, 3), (1, "number")),
        "swapped": (reordered(0, 2, 1), (1, "number")),
        "repeated": (reordered(0, 1, 1), (2, "number")),
        "dropped and rehashed": (rehashed(reordered(0, 2, 3)), (1, "secret")),
        "swapped and rehashed": (rehashed(reordered(0, 2, 1)), (1, "secret")),
        "repeated and rehashed": (rehashed(reordered(0, 1, 1)), (2, "secret")),
        "forked": (forked(), (SEALED + 1, "chain")),
        "a second start": (add(whole_log(), "start"), (last, "start")),
        "a later format": (forged(ROLL, "header", "format", to=2), (ROLL, "format")),
        "an unknown type": (forged(ROLL, "header", "type", to="gift"), (ROLL, "shape")),
        "refers to itself": (forged(ROLL, "header", "refers", to=ROLL), (ROLL, "refers")),
        "mends nothing": (add(whole_log(), "void"), (last, "refers")),
        "mended in secret": (add(whole_log(), "void", "secret", refers=ROLL), (last, "mend")),
        "a better die": (forged(*die, "face", to=thrown[0]["face"] % 100 + 1), (ROLL, "dice")),
        "a die of no sides": (forged(*die, "sides", to=0), (ROLL, "shape")),
        "a die of too many sides": (forged(*die, "sides", to=2**32 + 1), (ROLL, "shape")),
        "a face too high for the most sides": (
            forged(*die, to={"sides": 2**32, "face": 2**32 + 1}),
            (ROLL, "dice"),
        ),
        "a chosen secret": (add(whole_log(), "roll", secret=other), (last, "secret")),
        "a chosen salt": (forged(ROLL, "summary", "salt", to="00" * 32), (ROLL, "salt")),
        "a rekey that rolls": (add(whole_log(), "rekey", sides=[6]), (last, "diceless")),
        "a correction that rolls": (
            add(whole_log(), "correct", refers=ROLL, sides=[6], reused=thrown),
            (last, "diceless"),
        ),
        "corrected with other dice": (
            add(whole_log(), "correct", refers=ROLL, reused=thrown[::-1]),
            (last, "reused"),
        ),
        "corrected with no dice": (add(whole_log(), "correct", refers=ROLL), (last, "reused")),
        "a roll on old dice": (add(whole_log(), "roll", reused=thrown), (last, "shape")),
        "opened, then mended": (add(whole_log(), "void", refers=OPENED), None),
        "opened, then mended in secret": (
            add(whole_log(), "void", "secret", refers=OPENED),
            (last, "mend"),
        ),
        "open, without Detail": (without(ROLL, "detail"), (ROLL, "withheld")),
        "open, without Summary": (without(ROLL, "summary"), (ROLL, "withheld")),
        "sealed, without Summary": (without(SEALED, "summary"), (SEALED, "withheld")),
        "opened, without Detail": (without(OPENED, "detail"), (OPENED, "withheld")),
        "opened, and still secret": (without(OPENED, "summary", "detail"), (OPEN, "opens")),
        "opens the future": (add(whole_log(), "open", facts={"opens": [last]}), (last, "opens")),
        "opens no list": (add(whole_log(), "open"), (last, "shape")),
        "words cut short": (words_cut_short(), (ROLL, "shape")),
        "stray words": (stray_words(), (ROLL, "words")),
        "a stray field": (changed(whole_log(), ROLL, "outcome", to="success"), (ROLL, "shape")),
        "a null layer": (changed(whole_log(), ROLL, "detail", to=None), (ROLL, "shape")),
    }
    for layer in LAYERS:
        for field in whole_log()[ROLL][layer]["content"]:
            logs[f"{layer} without {field}"] = lacking(layer, field), (ROLL, "shape")
        logs[f"{layer} with more"] = forged(ROLL, layer, "content", "more", to=1), (ROLL, "shape")
    return {name: (text_of(log), fault) for name, (log, fault) in logs.items()} | {
        "CRLF, a BOM and blank lines": ("\ufeff" + text.replace("\n", "\r\n") + "\r\n \r\n", None),
        "no last newline": (text.rstrip(), None),
        "empty": ("", (None, "empty")),
        "blank": ("\n\n", (None, "empty")),
        "a web page": ("<!DOCTYPE html>\n", (0, "json")),
        "other JSON": ('{"name": "Inés"}\n', (0, "shape")),
        "a list": ("[]", (0, "shape")),
        "cut within a line": (text[:-20], (OPEN, "json")),
        "a key twice": (text.replace('"face": ', '"face": 1, "face": ', 1), (ROLL, "shape")),
        "a float": (text.replace('"sides": 6', '"sides": 6.0', 1), (ROLL, "shape")),
        "true for 1": (text.replace('"number": 1', '"number": true', 1), (ROLL, "shape")),
        "a vast number": (text.replace('"10": -1', '"10": ' + "9" * 5000, 1), (0, "shape")),
        "half a character": (text.replace("Inés", r"\ud800", 1), (0, "shape")),
    }


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, step))
    elif path[-1] != "words" or value:
        yield path, value


def other_than(value):
    if isinstance(value, str):
        return ("1" if value.startswith("0") else "0") + value[1:]
    return not value if isinstance(value, bool) else (value or 0) + 1


def each_value_changed(log):
    """The path of each value in the log, and the text up to its entry with that value changed."""
    before = [text_of(log[:number]) for number in range(len(log))]
    for path, value in list(leaves(log)):
        changed(log, *path, to=other_than(value))
        yield path, before[path[0]] + text_of([log[path[0]]])
        changed(log, *path, to=value)


def verdict(text, head=None):
    """What `candil verify` makes of the text: a report, or the first bad entry and the fault."""
    try:
        return verify(lines_of(io.BufferedReader(io.BytesIO(text.encode()))), head)
    except VerificationError as fault:
        return fault.number, fault.code
