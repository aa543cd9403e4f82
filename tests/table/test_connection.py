import os
from contextlib import closing

import environ
import pytest
from django.db.utils import ConnectionHandler


@pytest.mark.postgres
@pytest.mark.django_db
def test_postgres_compiles_no_query_to_machine_code():
    settings = environ.Env.db_url_config(os.environ["TEST_POSTGRES_URL"])
    with closing(ConnectionHandler({"default": settings})["default"]) as database:
        assert database.cursor().execute("SHOW jit").fetchone() == ("off",)
