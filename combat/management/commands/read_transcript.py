import json
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection

from combat.formats.transcript import sheets
from combat.formats.transcript.reading import Reading
from combat.management.files import read_bytes
from combat.models import Site
from combat.rules import fightfile
from combat.rules.refusal import Refusal
from combat.rules.text import decode


class Command(BaseCommand):
    help = "Print the fight file of a duel in a chat log, with the questions that it leaves."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            reading = self._read(decode(read_bytes(options["file"])))
        except Refusal as refusal:
            raise CommandError(str(refusal)) from None
        notes = {
            "questions": reading.questions(),
            "remarks": list(reading.remarks.values()),
            "unused": [row.whole for row in reading.unused()],
        }
        self.stdout.write(json.dumps(fightfile.write(reading.fight) | notes, ensure_ascii=False))

    def _read(self, text: str) -> Reading:
        # A log with brackets needs no sheets, so it reads on a machine that has no site.
        has_site = Site._meta.db_table in connection.introspection.table_names()
        site = Site.load() if has_site else Site()
        transcript = sheets.open_transcript(text, site, sheets.sheet_names() if has_site else [])
        found = [sheets.sheet_named(name) if has_site else None for name in transcript.names]
        sides = [sheets.starting_side(transcript, side, character) for side, character in enumerate(found)]
        return Reading(transcript, sides, site.rules_for("duel"))
