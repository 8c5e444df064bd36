import json
import shutil
import zipfile

import pytest

from scripts.harness import ROOT
from tests.hosting.conftest import DEMO_ARCHIVE

pytestmark = pytest.mark.server


def contents(path):
    """Every stored value, by table, row and field."""
    with zipfile.ZipFile(path) as archive:
        tables = json.loads(archive.read("manifest.json"))["tables"]
        return {
            (
                label,
                row[table["fields"].index("id" if "history_id" not in table["fields"] else "history_id")],
                field,
            ): value
            for label, table in tables.items()
            for row in map(json.loads, archive.read(f"{label}.jsonl").splitlines())
            for field, value in zip(table["fields"], row, strict=True)
        }


@pytest.mark.parametrize("archive", sorted(DEMO_ARCHIVE.parent.glob("*.zip")), ids=lambda path: path.stem)
def test_every_released_archive_restores_whole_and_moves_between_engines(new_site, tmp_path, archive):
    site, on_sqlite = new_site(), new_site(sqlite=True)
    site.run("migrate")
    for target, source, copy in (
        (site, archive, tmp_path / "1.zip"),
        (on_sqlite, tmp_path / "1.zip", tmp_path / "2.zip"),
    ):
        assert target.run("restore", source).stderr == ""
        assert target.run("backup", copy).stderr == ""
        restored = contents(copy)
        assert {key: restored.get(key) for key in contents(archive)} == contents(archive)
        assert copy.stat().st_mode & 0o077 == 0
    code = """
from combat.formats.export import fight_file
from combat.models import Encounter, Firm
from combat.rules import fightfile, verify
for e in Encounter.objects.filter(stage="closed"):
    assert fightfile.summary(verify.verify(fight_file(e)).state) == e.outcome
worked = Encounter.objects.get(title="The rulebook's brawl")
print(worked.fight().state.remaining, Firm.objects.create(name="N", members=1).pk)
"""
    assert site.python(code) == "(570, 242) 5"
    again = site.run("restore", archive)
    assert (again.returncode, "already has data" in again.stderr) == (1, True)


def rewritten(path, member, change):
    with zipfile.ZipFile(DEMO_ARCHIVE) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return path


def test_a_damaged_or_newer_archive_changes_nothing(new_site, tmp_path):
    site = new_site()
    (tmp_path / "cut").write_bytes(DEMO_ARCHIVE.read_bytes()[:-200])
    for path, cause in [
        (tmp_path / "cut", "damaged"),
        (tmp_path / "missing", "Can't read"),
        (
            rewritten(tmp_path / "edited", "combat.move.jsonl", lambda data: data.replace(b"88", b"89")),
            "checksum",
        ),
        (
            rewritten(tmp_path / "newer", "manifest.json", lambda data: data.replace(b"0001_", b"9999_")),
            "newer",
        ),
    ]:
        done = site.run("restore", path)
        assert (done.returncode, cause in done.stderr, done.stderr.count("\n")) == (1, True, 1)
    assert (
        site.python("from django.db import connection; print(connection.introspection.table_names())") == "[]"
    )


LATER_MIGRATION = """
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = [("combat", "{last}")]
    operations = [migrations.AddField("firm", "motto", models.TextField(default="none yet"))]
"""


def test_an_old_archive_is_migrated_by_a_later_version(new_site, tmp_path):
    for name in ("accounts", "combat", "hooligans"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "manage.py", tmp_path)
    (tmp_path / "static").mkdir()
    last = max(path.stem for path in (tmp_path / "combat" / "migrations").glob("0*.py"))
    (tmp_path / "combat" / "migrations" / "9000_later.py").write_text(LATER_MIGRATION.format(last=last))
    site = new_site()
    site.program[1] = str(tmp_path / "manage.py")
    assert site.run("restore", DEMO_ARCHIVE).stderr == ""
    code = "from django.db import connection as c;"
    code += "print(c.cursor().execute('SELECT motto FROM combat_firm').fetchall())"
    assert site.python(code) == str([("none yet",)] * 4)


def test_an_empty_site_never_replaces_a_good_backup(new_site, tmp_path):
    site, archive = new_site(), shutil.copy(DEMO_ARCHIVE, tmp_path / "good.zip")
    site.run("migrate")
    assert "is empty" in site.run("backup", archive).stderr
    assert archive.read_bytes() == DEMO_ARCHIVE.read_bytes()
