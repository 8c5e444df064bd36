"""The panel that says who acts now, with the form for anyone who may."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from .. import labels
from ..formats.narration import log
from ..formats.narration.lines import Line
from ..forms.step import StepForm
from ..rules import brawl, duel
from ..rules.brawl import Brawl
from ..rules.fight import State
from ..rules.moves import Move
from ..rules.odds.defences import Risk, risk

BRAWL_STEPS = [_("Initiative"), _("Attack"), _("Defence"), _("Comparison"), _("Damage"), _("Counter-attack")]
DUEL_STEPS = [_("Attack"), _("Defence"), _("Damage"), _("Recovery")]
RISKS = {
    "dodge": _("Match the attack and nothing happens. You attack next."),
    "parry": _("Match the attack and nothing happens. You attack next."),
    "counter": _("Beat the attack and you land a blow instead. They attack again."),
    "absorb": _("Match the attack and you take their strength only. You attack next."),
}
BLOW_EFFECTS = {
    "debilitating": _("A slap or a shove. Takes no health."),
    "lethal": _("A punch or a kick. Takes health."),
    "permanent": _("Takes health, and may never heal."),
}


def tracker(state: State) -> list[tuple[Any, str]]:
    """Each step of the turn with whether it is done, current or still to come."""
    due = state.due
    if isinstance(state, Brawl):
        steps, places = BRAWL_STEPS, {"initiative": 0, "attack": 1, "defend": 2}
        now = 6 if due is None else 5 if state.countering else places[due.move]
    else:
        steps, places = DUEL_STEPS, {"attack": 0, "defend": 1, "recovery": 3}
        now = 4 if due is None else places[due.move]
    return [(step, "done" if n < now else "current" if n == now else "") for n, step in enumerate(steps)]


@dataclass
class Prompt:
    state: State
    side: int | None
    form: StepForm | None = None
    show_odds: bool = False

    def call(self) -> Line | None:
        return log.call(self.state, self.side)

    def why(self) -> list[Line]:
        return log.why(self.state, self.side)

    def bonuses(self) -> list[dict[str, Any]]:
        """How each firm's initiative bonus adds up."""
        if not isinstance(self.state, Brawl) or self.side is not None:
            return []
        return [
            {
                "name": firm.name,
                "bonus": firm.initiative_bonus,
                "terms": [
                    (labels.NUMBERS[key], value)
                    for key, value in brawl.initiative_terms(firm.attributes)
                    if value
                ]
                + [(_("Morale won"), 1)] * firm.morale_won,
            }
            for firm in self.state.sides
        ]

    def wounded_zones(self) -> tuple[str, ...]:
        """Of the one who would be struck."""
        return (
            self.state.sides[1 - (self.side or 0)].wounded_zones if isinstance(self.state, duel.Duel) else ()
        )

    def blows(self) -> list[tuple[str, Any, Any]]:
        return [(code, label, BLOW_EFFECTS[code]) for code, label in labels.BLOWS.items()]

    def defences(self) -> list[dict[str, Any]]:
        state = self.state
        if not isinstance(state, duel.Duel) or state.attack is None:
            return []
        return [
            {
                "code": code,
                "label": labels.DEFENCES[code],
                "skill": labels.NUMBERS[skill],
                "value": state.sides[self.side or 0].skills[skill],
                "meaning": RISKS[code],
                "risks": _risks(state, state.attack, code) if self.show_odds else {},
            }
            for code, skill in duel.DEFENCE_SKILL.items()
        ]


def _risks(state: duel.Duel, attack: Move, defence: str) -> dict[str, Risk]:
    """By the CSS class that shows it. What a counter deals depends on where and how it is aimed."""
    if defence != "counter":
        return {"": risk(state, attack, defence)}
    normal = next(
        (zone for zone in duel.ZONES if not state.sides[state.attacker].is_sensitive(zone)), "torso"
    )
    return {
        "if-normal": risk(state, attack, defence, normal),
        "if-sensitive": risk(state, attack, defence),
        "if-harmless": risk(state, attack, defence, blow="debilitating"),
    }
