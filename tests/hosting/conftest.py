import json
import os
import uuid
from urllib.parse import urlsplit

import psycopg
import pytest

from scripts.harness import Client, Site
from tests.fights import DATA

POSTGRES = os.environ.get("TEST_DATABASE_URL", "")
DEMO_ARCHIVE = DATA / "backups" / "demo-1.0.0.zip"


@pytest.fixture(scope="module")
def new_site(tmp_path_factory):
    """Makes empty sites on the engine under test, or on SQLite if asked."""
    sites, databases = [], []

    def make(sqlite=False, **variables):
        url = ""
        if POSTGRES and not sqlite:
            databases.append(f"site_{uuid.uuid4().hex}")
            with psycopg.connect(POSTGRES, autocommit=True) as server:
                server.execute(f"CREATE DATABASE {databases[-1]}")
            url = urlsplit(POSTGRES)._replace(path=f"/{databases[-1]}").geturl()
        sites.append(Site(tmp_path_factory.mktemp("site") / "data", url, **variables))
        return sites[-1]

    yield make
    for site in sites:
        site.kill()
    for name in databases:
        with psycopg.connect(POSTGRES, autocommit=True) as server:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def masters_of(site):
    """Fills the site with the demo, and returns a way to get a fresh connection as either of two masters."""
    assert site.run("migrate").returncode == 0
    sign_ins = json.loads(
        site.python("from combat import demo; import json; print(json.dumps(demo.build()))")
    )
    site.start("--workers", "2")
    jars = [Client(site.port).sign_in(name, password).cookies for _, name, password in sign_ins[:2]]
    return lambda which=0: Client(site.port, jars[which % 2])
