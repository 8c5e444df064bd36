"""Random legal fights, for property tests."""

import random

from hypothesis import strategies as st

from combat.rules import brawl, duel, fightfile, house
from combat.rules.fight import sides_due
from combat.rules.moves import Move
from combat.rules.refusal import Refusal
from tests.fights import pure_brawl, pure_duel

brawl_rules = st.fixed_dictionaries(
    {
        "morale": st.sampled_from(house.MORALE),
        "defence_dice": st.sampled_from(house.DEFENCE_DICE),
        "largest_die": st.sampled_from(house.BRAWL_DICE),
        "rout_percent": st.sampled_from([0, 0, 10, 50, 90]),
        "initiative_edge": st.integers(0, 5),
    }
)
duel_rules = st.fixed_dictionaries(
    {
        "die": st.sampled_from(house.DUEL_DICE),
        "knockout_at": st.integers(0, 10),
        "sensitive_margin": st.integers(1, 5),
        "sensitive_multiplier": st.integers(1, 4),
    }
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=5,
)


def due_move(state, rng):
    due = state.due
    faces = tuple(rng.randint(1, due.dice.size) for _ in range(due.dice.count))
    if state.kind == "brawl":
        return Move(due.move, faces)
    data = {"move": due.move, "side": rng.choice(sides_due(state)), "total": faces[0] + 5}
    data |= {
        "zone": rng.choice(duel.ZONES),
        "blow": rng.choice(duel.BLOWS),
        "defence": rng.choice(duel.DEFENCES),
    }
    return fightfile.read_move("duel", data)


def any_move(state, rng):
    chance, side = rng.random(), rng.randint(0, 1)
    if chance < 0.1 or not state.due:
        return Move("undo", reason="why")
    if chance < 0.2:
        numbers = brawl.NUMBERS if state.kind == "brawl" else duel.NUMBERS
        field = rng.choice([*numbers, *["members" if state.kind == "brawl" else "health"] * 5])
        return Move("adjust", side=side, field=field, by=rng.randint(-40, 40), reason="why")
    if chance < 0.22:
        return rng.choice([Move("yield", side=side), Move("stop", reason="why")])
    return Move("pass") if chance < 0.27 else due_move(state, rng)


@st.composite
def fights(draw, kinds=("brawl", "duel")):
    if draw(st.sampled_from(kinds)) == "brawl":
        men = st.integers(10, 130) | st.integers(10, 3000)
        fight = pure_brawl(men=(draw(men), draw(men)), bonus=draw(st.integers(-3, 3)), **draw(brawl_rules))
    else:
        fight = pure_duel(**draw(duel_rules))
    rng = random.Random(draw(st.integers()))
    for _ in range(draw(st.integers(0, 40))):
        try:
            fight.play(any_move(fight.state, rng))
        except Refusal:
            continue
    return fight
