"""Rolls as people type them and as dice tools print them."""

import re
from dataclasses import dataclass

from ..rules import limits
from ..rules.moves import Dice
from ..rules.refusal import Refusal
from ..rules.text import fold

LONGEST = 2_000

_NOTATION = r"(?<![a-z\d])\d{0,4}d(?P<size>\d{1,4})(?!\d)"
_FACES = r"(?P<faces>\d[\d ,;]*)"
_TOOLS = [
    re.compile(rf"\[ ?{_FACES}\] ?{_NOTATION}"),  # Rollem: 17 ⟵ [14] 1d20 + 3
    re.compile(rf"{_NOTATION} ?[(\[] ?{_FACES}[)\]]"),  # Avrae: 3d100 (88, 56, 42)
    re.compile(rf"{_NOTATION}['\"] ?: ?(?P<faces>\d+(?: ?, ?\d+)*)"),  # Forumotion: 'D100' : 88, 56, 42
]
_STATED_TOTALS = [
    re.compile(r"(-?\d+) ?(?:⟵|←|<-)"),
    re.compile(r"\b(?:totale?|tot) ?[:=]? ?(-?\d+)(?![\dd])"),
    re.compile(r"\b(?:risultato|resultado|result) ?[:=]? ?(-?\d+)(?! ?[-+]|[\dd])"),
    re.compile(r"= ?(-?\d+)\.?$"),
]
_LEADING_NOTATION = re.compile(rf"^{_NOTATION}(?P<bonus>(?: ?[-+] ?\d+)*) ?(?:[:=→]|->| )")
_BONUS = re.compile(r"(?: ?[-+] ?\d+(?![\dd]))*")
_SEPARATORS = re.compile(r"[\s,;/+\-|()\[\]]+|\b(?:e|ed|and)\b|&")
_MARKUP = str.maketrans({"*": "", "`": "", "_": "", "−": "-", "–": "-", "—": "-"})


@dataclass(frozen=True)
class _ToolRoll:
    size: int
    faces: list[int]
    bonus: int


def read_faces(text: str, dice: Dice) -> tuple[int, ...]:
    """The faces of a brawl's roll, checked against the dice that are due."""
    text = _prepare(text)
    if rolls := _tool_rolls(text):
        sizes, faces = [roll.size for roll in rolls], [face for roll in rolls for face in roll.faces]
    elif lead := _LEADING_NOTATION.match(text):
        sizes, faces = [int(lead["size"])], _numbers(text[lead.end() :])
    else:
        sizes, faces = [], _numbers(text)
    for size in sizes:
        if size != dice.size:
            raise Refusal("Those are d%(size)s dice, but this roll is %(dice)s.", size=size, dice=dice)
    dice.check(tuple(faces))
    return tuple(faces)


def read_total(text: str) -> int:
    """The total of a duel's roll."""
    total = _total(_prepare(text))
    if abs(total) > limits.TOTAL:
        raise Refusal("A total must be from −1,000 to 1,000.")
    return total


def _total(text: str) -> int:
    for pattern in _STATED_TOTALS:
        if len(stated := pattern.findall(text)) == 1:
            return int(stated[0])
        if stated:
            raise _not_one_total()
    if rolls := _tool_rolls(text):
        if len(rolls) > 1 or len(rolls[0].faces) > 1:
            raise _not_one_total()
        return rolls[0].faces[0] + rolls[0].bonus
    if lead := _LEADING_NOTATION.match(text):
        text = text[lead.end() :].strip()
    if not re.fullmatch(r"[-+]?\d+\.?", text):
        raise _not_one_total()
    return int(text.rstrip("."))


def _not_one_total() -> Refusal:
    return Refusal("Type one whole number: the total of the die and the skill.")


def _prepare(text: str) -> str:
    if len(text) > LONGEST:
        raise Refusal("That is too long for one roll. Paste only the line with the dice.")
    text = fold(text.translate(_MARKUP))
    if not text:
        raise Refusal("Type the roll first.")
    if "~~" in text:
        raise Refusal("That roll has dropped dice. Type only the ones that count.")
    return text


def _tool_rolls(text: str) -> list[_ToolRoll]:
    for tool in _TOOLS:
        if matches := list(tool.finditer(text)):
            return [_ToolRoll(int(m["size"]), _numbers(m["faces"]), _bonus(text, m.end())) for m in matches]
    return []


def _bonus(text: str, position: int) -> int:
    terms = _BONUS.match(text, position)
    return sum(map(int, re.findall(r"[-+]\d+", terms[0].replace(" ", "")))) if terms else 0


def _numbers(text: str) -> list[int]:
    if negative := re.search(r"(?:^|[,;] ?|\d )(-\d+)", text):
        raise Refusal(
            "“%(word)s” isn't a die's face. Type whole numbers, such as 88 56 42.", word=negative[1][:20]
        )
    words = [word.replace("1.000", "1000").rstrip(".") for word in _SEPARATORS.split(text)]
    for word in filter(None, words):
        if not word.isdecimal() or len(word) > 12:
            raise Refusal(
                "“%(word)s” isn't a die's face. Type whole numbers, such as 88 56 42.", word=word[:20]
            )
    return [int(word) for word in words if word]
