"""What prose says about a blow, in Italian, Portuguese and English. Words are listed without accents."""

import re
from dataclasses import dataclass

from ...rules.text import fold

SKILLS = {
    "melee": ("corpo a corpo", "melee", "mischia", "cac"),
    "agility": ("agilita", "agilidade", "agility"),
    "resistance": ("resistenza", "resistencia", "resistance"),
}
_ZONES = {
    "head": "testa faccia viso volto naso mento mascella mandibola tempia zigomo guancia bocca nuca cranio "
    "denti orecchio cabeca rosto nariz queixo tempora boca dentes orelha olho head face nose chin jaw temple "
    "cheek mouth skull teeth ear eye ?occhio ?fronte ?cara ?capo",
    "throat": "gola collo trachea carotide garganta pescoco traqueia throat neck windpipe",
    "liver": "fegato figado liver",
    "spleen": "milza baco spleen",
    "groin": "inguine genitali testicoli palle virilha genitais testiculos groin crotch ?saco ?bolas ?balls",
    "torso": "tronco torso busto petto torace stomaco pancia ventre addome costole costato sterno plesso schiena "
    "peito torax estomago barriga abdomen abdome costelas chest stomach belly ribs gut ?fianco ?costas ?body",
    "arm": "braccio braccia avambraccio spalla gomito polso braco bracos antebraco ombro cotovelo pulso arm arms "
    "forearm shoulder elbow wrist ?mano ?mao ?hand",
    "leg": "gamba gambe coscia ginocchio stinco polpaccio caviglia perna pernas coxa joelho canela tornozelo "
    "leg legs thigh knee shin calf ankle ?piede ?foot",
}
# A word marked ? has other uses, so it counts only after a word that aims at it.
_ZONE_OF = {word.lstrip("?"): zone for zone, words in _ZONES.items() for word in words.split()}
_NEEDS_AIMING = {word[1:] for words in _ZONES.values() for word in words.split() if word[0] == "?"}
# Phrases that name one part of the body and mean another, or none.
_IDIOMS = {
    **dict.fromkeys(["bocca dello stomaco", "boca do estomago"], "stomaco"),
    **dict.fromkeys(["basso ventre", "baixo ventre", "baixo-ventre", "parti basse"], "inguine"),
    **dict.fromkeys(["collo del piede", "peito do pe"], "piede"),
    **dict.fromkeys(
        ["a testa bassa", "a testa alta", "de cabeca baixa", "faccia a faccia", "face to face"], ""
    ),
    **dict.fromkeys(
        ["a denti stretti", "stringe i denti", "a gamba tesa", "perde la testa", "head down"], ""
    ),
}
_IDIOM = re.compile(rf"\b(?:{'|'.join(_IDIOMS)})\b")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_AIMING = _set(
    "al allo alla all ai alle agli sul sullo sulla sull sui sulle nel nello nella nell nelle in verso contro "
    "cerca colpisce colpire mira punta no na nos nas ao aos contra acerta atinge to at on into for hits"
)
_USING = _set(
    "con col coi usando alza solleva protegge copre scuote com levanta with using raises lifts covers"
)
_FILLERS = _set(
    "il lo la l i gli le un una suo sua suoi sue proprio propria pieno piena o a os as um uma seu "
    "the an his her their its left right"
)
_HANDS = {
    **dict.fromkeys(_set("sinistro sinistra sx esquerdo esquerda left"), "left"),
    **dict.fromkeys(_set("destro destra dx direito direita right"), "right"),
}
_NAMED_BLOWS = {
    "debilitating": re.compile(r"\bdebilita\w+"),
    "permanent": re.compile(r"\bpermanent\w*"),
    "lethal": re.compile(r"\b(?:letale?|lethal)\b"),
}
_DESCRIBED_BLOWS = {
    "debilitating": re.compile(
        r"\b(?:schiaff\w+|sberl[ae]|ceffon[ei]|manrovescio|spint[ae]|spinton\w+|spinge\w*|sgambetto"
        r"|tapas?|tapao|tabefe|bofetadas?|esbofet\w+|empurr\w+|rasteira|slap\w*|shov(?:e|es|ed|ing)|push\w*)\b"
    ),
    "permanent": re.compile(r"\b(?:mutil\w+|amput\w+|cavar\w+|maim\w*|goug\w+)\b"),
    "lethal": re.compile(
        r"\b(?:pugn[oi]|cazzott[oi]|calci[oa]?|gancio|montante|diretto|ginocchiata|gomitata|testata"
        r"|socos?|murro|chut[ea]|pontape|joelhada|cotovelada|cabecada|gancho"
        r"|punch\w*|kick\w*|hook|jab|uppercut|headbutt\w*)\b"
    ),
}
# "para" parries in Italian but is a preposition in Portuguese.
_PARRY = re.compile(
    r"\b(?:para(?! (?:o|a|os|as|um|uma|cima|tras|frente|ele|ela|dar|acertar)\b)|parar\w+|parat[ao]|parando"
    r"|blocc\w+|devia\w*|bloque\w+|apar(?:a|ar|ando)|parr(?:y|ies|ied|ying)|block\w*|deflect\w*)\b"
)
_COUNTER = re.compile(r"\b(?:contr[ao]?[- ]?att?a[cq]\w+|contra[- ]?golp\w+|d'incontro|counter\w*)\b")
_STRIKES_BACK = re.compile(rf"{_COUNTER.pattern}|\b(?:risponde\w*|ribatte|revida|responde|answers|replies)\b")
_NEGATION = re.compile(
    r"\b(?:non|senza|invece di|anziche|nao|sem|em vez de|not|t|without|instead of)"
    r"(?: (?:si|lo|la|un|uno|una|a|di|riesce|puo|consegue|pode|prova|tenta|cerca|nemmeno|neanche"
    r"|se|um|uma|nem|try|to|even)){0,3} $"
)


@dataclass(frozen=True, slots=True)
class Aim:
    zone: str | None
    blow: str | None
    several_zones: bool = False
    which_limb: bool = False
    several_blows: bool = False


def aim(prose: str) -> Aim:
    text = _IDIOM.sub(lambda match: _IDIOMS[match[0]], fold(prose))
    zones, blows = _zones(re.findall(r"\w+|[.,;!?]", text)), _blows(text)
    zone = zones[-1] if zones else None
    limb = zone in ("arm", "leg")
    return Aim(
        zone=f"right_{zone}" if limb else zone,
        blow=blows[-1] if blows else None,
        several_zones=len(set(zones)) > 1,
        which_limb=limb,
        several_blows=len(set(blows)) > 1,
    )


def _zones(words: list[str]) -> list[str]:
    """In order. Those that something is aimed at win over those merely mentioned."""
    aimed, mentioned = [], []
    for place, word in enumerate(words):
        if word not in _ZONE_OF:
            continue
        before = [each for each in words[max(place - 4, 0) : place] if each not in _FILLERS and each != "s"]
        lead = before[-1] if before else ""
        # "at Bob's head": the owner's name stands between the two.
        owned = "s" in words[max(place - 2, 0) : place]
        zone = _with_hand(_ZONE_OF[word], words[max(place - 1, 0) : place] + words[place + 1 : place + 2])
        if lead in _AIMING or owned:
            aimed.append(zone)
        elif lead not in _USING and word not in _NEEDS_AIMING:
            mentioned.append(zone)
    return aimed or mentioned


def _with_hand(zone: str, neighbours: list[str]) -> str:
    hand = next((_HANDS[word] for word in reversed(neighbours) if word in _HANDS), None)
    return f"{hand}_{zone}" if hand and zone in ("arm", "leg") else zone


def _blows(text: str) -> list[str]:
    for patterns in (_NAMED_BLOWS, _DESCRIBED_BLOWS):
        found = sorted(
            (place, blow) for blow, pattern in patterns.items() for place in _affirmed(pattern, text)
        )
        if found:
            return [blow for _, blow in found]
    return []


def _affirmed(pattern: re.Pattern[str], text: str) -> list[int]:
    places = (match.start() for match in pattern.finditer(text))
    return [place for place in places if not _NEGATION.search(text[max(place - 40, 0) : place])]


def says_parry(prose: str) -> bool:
    return bool(_affirmed(_PARRY, fold(prose)))


def says_counter(prose: str) -> bool:
    return bool(_affirmed(_COUNTER, fold(prose)))


def blow_struck_back(prose: str) -> str:
    """The part of a defender's prose that is about their own blow."""
    text = fold(prose)
    return text[match.start() :] if (match := _STRIKES_BACK.search(text)) else ""
