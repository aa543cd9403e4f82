import json

import pytest

from campaign.ledger import format
from campaign.ledger.models import Chain
from campaign.ledger.rekey import rekey
from campaign.ledger.verify import verify
from rules.dice import parse
from rules.plain_dice import PlainRoll


@pytest.mark.parametrize("cause", ["restore", "import"])
def test_a_rekeyed_log_verifies_and_play_goes_on(cast, records, cause):
    cast.roll(PlainRoll(parse("1d6")))
    copied = Chain.objects.get().next_secret
    if cause == "import":
        Chain.objects.all().delete()
    entry = rekey(cast.campaign, cause, cast.gm if cause == "import" else None)
    cast.roll(PlainRoll(parse("2d6")))
    for role in ("gm", "ana"):
        log = records(role)
        assert verify(map(json.dumps, log)).rekeys == [entry.number] == [len(log) - 2]
        assert log[-3]["header"]["next_secret"] == format.sha256(bytes.fromhex(copied))
        assert copied not in json.dumps(log)
    summary = log[-2]["summary"]["content"]
    assert summary["facts"] == {"cause": cause}
    assert summary["by"] == (str(cast.gm.uuid) if cause == "import" else None)


@pytest.mark.parametrize("role", ["gm", "ana"])
def test_the_log_pages_report_a_rekey(cast, role):
    entry = rekey(cast.campaign, "restore")
    visitor = cast.browser(role)
    assert "restored or imported here" in visitor.get(cast.url("log")).follow("See when").text
    assert "may have been lost" in visitor.get(entry.get_absolute_url()).text
    assert entry.hash in visitor.client.get(cast.url("log_csv")).getvalue().decode()
