"""PostgreSQL behind PgBouncer, in transaction mode."""

import os
import subprocess
from urllib.parse import urlsplit

import pytest

from tests.site.crawl import read_everything
from tests.site.loop import play, seat_the_cast
from tests.support.loopback import free_port
from tests.support.services import PGBOUNCER

pytestmark = [pytest.mark.postgres, pytest.mark.pgbouncer]

# Resetting after each transaction loses every time what a busy pool would lose now and then.
CONFIGURATION = """
[databases]
candil = host={url.hostname} port={url.port} dbname={name} user={url.username} {password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_reset_query_always = 1
log_connections = 0
log_disconnections = 0
"""
DELETE_ANA = """
from campaign.accounts import deletion
from campaign.table.models import User

deletion.delete_account(User.objects.get(email="ana@example.org"))
"""


@pytest.fixture
def pooled(database_url, tmp_path):
    url, port, path = urlsplit(database_url), free_port(), tmp_path / "pgbouncer.ini"
    password = f"password={url.password}" if url.password else ""
    path.write_text(CONFIGURATION.format(url=url, name=url.path[1:], port=port, password=password))
    user = ["--user", "nobody"] if os.geteuid() == 0 else []  # it refuses to run as root
    with subprocess.Popen([PGBOUNCER, *user, path], stderr=subprocess.PIPE, text=True) as pooler:
        try:
            assert any("process up" in line for line in pooler.stderr)
            yield {"DATABASE_URL": f"postgres://candil@127.0.0.1:{port}/candil"}
        finally:
            pooler.terminate()


def test_pages_and_commands_work_through_the_pooler(pooled, site):
    served = site.serve(**pooled)
    scene = seat_the_cast(site, **pooled)
    ana, gm = served.sign_in("ana@example.org").visitor, served.sign_in().visitor
    play(ana, gm, scene)
    assert any("fairness" in path for path in read_everything(gm, scene))
    site.shell(DELETE_ANA, **pooled)
    for command in (
        ["tick"],
        ["backup", "site.zip"],
        ["export", scene.split("/")[2], "campaign.zip"],
        ["import", "campaign.zip", "--gm", "Gala"],
    ):
        result = site.candil(*command, **pooled)
        assert result.returncode == 0, result.stderr
    assert "ERROR" not in (site.folder / "stderr").read_text()
