"""The verifier's error codes. static/js/log_check.js uses the same codes for the same errors."""

MAX_NOTE_LENGTH = 400  # a note may quote the file

MESSAGES = {
    "empty": "the file holds no entries",
    "encoding": "the line is not UTF-8 text: download the log again, and do not convert it",
    "json": "the line is not one whole JSON object. Is this the .jsonl download, and all of it?",
    "shape": "the line is not an entry of a Candil roll log",
    "format": "it is written in a format that this version of Candil does not know",
    "number": "another entry stands in its place: entries were dropped, repeated or reordered",
    "hash": "its header does not match its hash",
    "chain": "it does not continue the entry before it",
    "start": "a log begins with one entry of type start, and has no other",
    "refers": "it does not refer to an earlier entry",
    "summary": "its Summary is not the one that its header commits to",
    "detail": "its Detail is not the one that its header commits to",
    "effects": "its Effects are not those that its header commits to",
    "words": "a name or a reason in it is not the one that was logged",
    "withheld": "a layer that its reader is owed has been withheld",
    "secret": "its secret is not the one that the entry before it committed to",
    "salt": "its salts do not derive from its secret",
    "dice": "its dice do not follow from its secret",
    "diceless": "it throws dice, which an entry of its type may not",
    "mend": "it is not as visible as the entry that it mends",
    "reused": "it does not keep the dice of the entry that it corrects",
    "opens": "it opens an entry that is not before it, or that is still withheld",
    "rules": "the rules disagree with it",
    "head": "no entry has the hash given as the head: the log was cut short or rewritten, "
    "or is older than that hash, or is another campaign's",
}


class VerificationError(Exception):
    """A log is invalid. `number` is that of the first bad entry, or None if no one entry is bad."""

    def __init__(self, code: str, note: str = "") -> None:
        super().__init__(code)
        self.code = code
        self.note = note if len(note) <= MAX_NOTE_LENGTH else f"{note[:MAX_NOTE_LENGTH]}…"
        self.number: int | None = None
        self.line: int | None = None

    def __str__(self) -> str:
        where = "" if self.number is None else f"entry #{self.number} (line {self.line}): "
        return where + MESSAGES[self.code] + (f": {self.note}" if self.note else "")


def require(condition: object, code: str, note: str = "") -> None:
    if not condition:
        raise VerificationError(code, note)
