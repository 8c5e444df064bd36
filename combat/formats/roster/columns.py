"""A roster's columns: their names in three languages, and the values that each takes."""

import re

from ...rules import brawl, duel, limits
from ...rules.refusal import Refusal
from ...rules.text import fold, tidy

FIELDS = {
    "firms": ("name", "members", *brawl.ATTRIBUTES, "club"),
    "characters": ("name", "firm", "strength", "health", *duel.SKILLS),
}
REQUIRED = {"firms": ("name", "members"), "characters": ("name", "strength", "health")}
TEXTS = ("name", "club", "firm")
_RANGES = {
    "members": (0, limits.MEMBERS),
    "strength": (0, limits.ATTRIBUTE),
    "health": (1, limits.STARTING_HEALTH),
}
_WORDS = {
    "name": "nome",
    "character": "personagem, personaggio, pg, characters, personagens, personaggi",
    "firm": "firma, firms, firmas",
    "members": "membros, membri",
    "training": "treinamento, addestramento",
    "positioning": "posicionamento, posizionamento",
    "blunt_weapons": "armas de contusão, armi contundenti",
    "edged_weapons": "armas de corte, armi da taglio",
    "leadership": "liderança, comando",
    "reputation": "reputação, reputazione",
    "territory": "território",
    "morale": "moral",
    "drunkenness": "embriaguez, embriagues, ubriachezza",
    "club": "clube, squadra",
    "strength": "força, forza",
    "health": "ps, ps máximos, ps massimi, hp, pv, vida, saúde, salute, "
    "pontos de saúde, punti salute, maximum health, saúde máxima, salute massima",
    "melee": "corpo a corpo",
    "agility": "agilidade, agilità",
    "resistance": "resistência, resistenza",
}
# A spreadsheet would run a cell that starts like this. An apostrophe in front keeps it text.
FORMULA = re.compile(r"'*[-=+@]")
_NUMBER = re.compile(
    r"(?P<sign>[-+]?) ?(?P<digits>[1-9]\d{0,2}(?P<group>[.,' ])\d{3}(?:(?P=group)\d{3})?|\d{1,9})(?:[.,]0*)?"
)


def _key(header: str) -> str:
    return re.sub(r"\([^()]*\)|[\W_]", "", fold(header[:80]))


_FIELD_OF = {_key(word): field for field, words in _WORDS.items() for word in (field, *words.split(","))}


def field_of(header: str) -> str | None:
    return _FIELD_OF.get(_key(header))


def read_text(cell: str) -> str:
    text = tidy(cell)
    text = text[1:] if text.startswith("'") and FORMULA.match(text) else text
    if len(text) > limits.NAME:
        raise Refusal("This is longer than 100 characters.")
    return text


def read_number(field: str, cell: str) -> int:
    low, high = _RANGES.get(field, (-limits.ATTRIBUTE, limits.ATTRIBUTE))
    text = tidy(cell).translate(str.maketrans("−–’", "--'")).removeprefix("'")
    match = _NUMBER.fullmatch(text)
    number = int(match["sign"] + re.sub(r"\D", "", match["digits"])) if match else None
    if number is None or not low <= number <= high:
        raise Refusal(
            "“%(value)s” isn't a whole number from %(low)s to %(high)s.", value=text[:30], low=low, high=high
        )
    return number
