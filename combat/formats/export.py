from typing import Any

from ..models import Encounter
from ..rules import fightfile


def fight_file(encounter: Encounter) -> dict[str, Any]:
    secret = encounter.public_secret
    about = {"title": encounter.title, "place": encounter.place, "date": encounter.date.isoformat()}
    sealed = {"seal": encounter.seal} | ({"secret": secret} if secret else {})
    return {"format": fightfile.FORMAT} | about | sealed | fightfile.write(encounter.fight())
