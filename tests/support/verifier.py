"""Checks a log's hashes and dice from docs/development/roll-log.md, with no code of the product."""

import hashlib
import hmac
import json
import re

LAYERS = ("summary", "detail", "effects")
HEADER = {"format", "number", "time", "type", "visibility", "refers", "previous", "next_secret"}


class Broken(Exception):
    pass


def encode(value):
    """With only codes and whole numbers in the log, this is all that RFC 8785 comes to."""
    return json.dumps(value, sort_keys=True, separators=(",", ":")).encode()


def digest(data):
    return hashlib.sha256(data).hexdigest()


def salt_of(secret, layer):
    return hmac.new(secret, b"candil/1/salt/" + layer.encode(), hashlib.sha256).hexdigest()


def faces(secret, dice):
    """The face of each die, given its sides."""
    stream, blocks, thrown = b"", 0, []
    for sides in dice:
        while True:
            if not stream:
                message = b"candil/1/dice/" + blocks.to_bytes(4, "big")
                stream, blocks = hmac.new(secret, message, hashlib.sha256).digest(), blocks + 1
            number, stream = int.from_bytes(stream[:4], "big"), stream[4:]
            if number < 2**32 // sides * sides:
                thrown.append(number % sides + 1)
                break
    return thrown


def word_hashes(value):
    if isinstance(value, dict) and set(value) == {"words"}:
        return {value["words"]}
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return set().union(*map(word_hashes, items))
    return set()


def verify(records, head=None):
    """Raises `Broken` at the first fault. `head` is a (number, hash) noted earlier."""
    _require(records, "no entry 0")
    previous = None
    for number, record in enumerate(records):
        try:
            _verify_entry(number, record, previous)
        except Broken as fault:
            raise Broken(f"entry {number}: {fault}") from None
        previous = record
    if head:
        _require(head in enumerate(record["hash"] for record in records), "the head is gone")


def _require(condition, fault):
    if not condition:
        raise Broken(fault)


def _bytes(text):
    _require(re.fullmatch("[0-9a-f]{64}", text), "not 32 bytes")
    return bytes.fromhex(text)


def _verify_entry(number, record, previous):
    header = record["header"]
    _require(set(header) == HEADER | set(LAYERS) and header["format"] == 1, "unknown format")
    _require(header["number"] == number, "out of sequence")
    _require(digest(encode(header)) == record["hash"], "wrong hash")
    _require(header["previous"] == (previous and previous["hash"]), "broken chain")
    _require((header["type"] == "start") == (number == 0), "misplaced start")
    _require(header["refers"] is None or 0 <= header["refers"] < number, "refers forward")
    for name in LAYERS:
        if name in record:
            _verify_layer(name, record[name], header[name])
    if "detail" in record:
        _verify_secret(record, previous)


def _verify_layer(name, layer, commitment):
    _require(
        digest(_bytes(layer["salt"]) + encode(layer["content"])) == commitment, f"wrong {name}"
    )
    used = word_hashes(layer["content"])
    for expected, words in layer["words"].items():
        found = digest(_bytes(words["salt"]) + words["text"].encode())
        _require(found == expected and expected in used, "wrong words")


def _verify_secret(record, previous):
    detail = record["detail"]["content"]
    secret = _bytes(detail["secret"])
    if previous and record["header"]["type"] != "rekey":
        _require(digest(secret) == previous["header"]["next_secret"], "secret was not promised")
    for name in ("summary", "detail"):
        _require(record[name]["salt"] == salt_of(secret, name), "salt is not the secret's")
    thrown = faces(secret, [die["sides"] for die in detail["dice"]])
    _require(thrown == [die["face"] for die in detail["dice"]], "dice are not the secret's")
