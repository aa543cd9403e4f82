import pytest
from django.db import IntegrityError, connection, transaction

from campaign.ledger import guard
from campaign.ledger.models import Entry

COLUMNS = [field.column for field in Entry._meta.fields if not field.primary_key]
LISTED = ", ".join(f'"{column}"' for column in COLUMNS)
COPY = f"INTO ledger_entry ({LISTED}) SELECT {LISTED} FROM ledger_entry WHERE number = 1"
MOVED = LISTED.replace('"number"', '"number" + 100')

EITHER = {
    "update": "UPDATE ledger_entry SET outcome = 'success' WHERE number = 1",
    "delete": "DELETE FROM ledger_entry WHERE number = 1",
    "delete all": "DELETE FROM ledger_entry",
    "upsert": f"INSERT {COPY} ON CONFLICT (campaign_id, number) DO UPDATE SET outcome = 'success'",
}
STATEMENTS = {
    "sqlite": {
        "replace by number": f"REPLACE {COPY}",
        "replace by key": f"INSERT OR REPLACE INTO ledger_entry (id, {LISTED}) "
        f"SELECT id, {MOVED} FROM ledger_entry WHERE number = 1",
        "update or replace": "UPDATE OR REPLACE ledger_entry SET number = 0 WHERE number = 1",
    },
    "postgresql": {
        "truncate": "TRUNCATE ledger_entry CASCADE",
        "truncate from above": "TRUNCATE table_campaign CASCADE",
    },
}[connection.vendor] | EITHER

LISTING, TRIGGERS = {
    "sqlite": (
        "SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = 'ledger_entry'",
        {"ledger_no_update", "ledger_no_delete", "ledger_no_replace"},
    ),
    "postgresql": (
        "SELECT tgname FROM pg_trigger WHERE tgrelid = 'ledger_entry'::regclass "
        "AND NOT tgisinternal AND tgenabled = 'O'",
        {"ledger_no_change", "ledger_no_truncate"},
    ),
}[connection.vendor]


def run(sql):
    # PostgreSQL will not truncate while checks are deferred, whatever the triggers.
    connection.check_constraints()
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.description and cursor.fetchall()


def triggers():
    return {name for [name] in run(LISTING)}


@pytest.mark.parametrize("verb", STATEMENTS)
def test_raw_sql_cannot_change_the_log(cast, verb):
    before = list(cast.entries.values())
    with pytest.raises(IntegrityError, match="append-only"):
        run(STATEMENTS[verb])
    assert list(cast.entries.values()) == before


def test_the_triggers_outlast_the_last_migration(db):
    assert triggers() == TRIGGERS


def test_lifted_triggers_come_back(cast):
    with guard.suspended(connection):
        run(EITHER["update"])
    assert cast.entries.get(number=1).outcome == "success"
    assert triggers() == TRIGGERS


def test_lifted_triggers_come_back_after_a_failure(db):
    with pytest.raises(ZeroDivisionError), guard.suspended(connection):
        raise ZeroDivisionError
    assert triggers() == TRIGGERS
