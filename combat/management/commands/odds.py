from dataclasses import asdict
from typing import Any

from combat.management.files import FightFilesCommand
from combat.rules import duel
from combat.rules.brawl import Brawl
from combat.rules.fight import Fight
from combat.rules.odds.defences import risk
from combat.rules.odds.estimate import estimate
from combat.rules.odds.exchange import expected_loss


class Command(FightFilesCommand):
    help = "Print the odds of each fight file, from where its last move leaves it."

    def label(self, name: str) -> dict[str, str]:
        return {"file": name}

    def describe(self, fight: Fight) -> dict[str, Any]:
        state = fight.state
        line: dict[str, Any] = {"win": None, "note": "This fight is too long to estimate."}
        if found := estimate(state):
            line = {
                "win": [round(chance, 3) for chance in found.win],
                "no_winner": round(found.no_winner, 3),
                "margin": round(found.margin, 3),
                "fights": found.fights,
                "turns": found.turns[1],
                "losses": [round(mean) for mean in found.losses],
            }
        if isinstance(state, Brawl):
            line["expected_loss"] = [round(mean, 7) for mean in expected_loss(state)]
        elif state.attack:
            line["defences"] = {
                defence: asdict(risk(state, state.attack, defence)) for defence in duel.DEFENCES
            }
        return line
