"""The decisions that a standing order can make, and the values that each takes."""

from typing import NamedTuple

from pbp.games.smuta.rules.scenario import Ids

ASK, DEFAULT, YES, NO, ALL = "ask", "default", "yes", "no", "all"


class Subject(NamedTuple):
    ru: str  # the word for it in an order; the English one is its key
    table: str = ""  # the scenario's table that its values come from
    words: Ids = ()  # other values
    secret: bool = False  # the answer names cards in hand
    many: bool = False  # the answer is a list, not one of the options


SUBJECTS = {
    "card": Subject("карта", "cards", (NO,), secret=True),
    "entry": Subject("вход", "places"),
    "play": Subject("розыгрыш", "cards", (NO,), secret=True, many=True),
    "trade": Subject("обмен", "cards", (NO,), secret=True, many=True),
    "rolls": Subject("броски", "regions", (NO,), many=True),
    "fortress": Subject("крепость", "places"),
    "storm": Subject("штурм", words=(YES, "siege", NO)),
    "besiege": Subject("осада", words=(NO, YES)),
    "contest": Subject("спор", words=(NO, YES)),
    "pretender": Subject("претендент", "people", (NO,)),
    "escort": Subject("свита", "people"),
    "enthrone": Subject("венчание", "people", (YES, NO)),
    "campaign": Subject("поход", words=(NO, "artillery", "siege")),
    "idle": Subject("прочие", words=("hold", "recruit")),
    "detachments": Subject("отряды", words=("bypass", "fight")),
    "resource": Subject("ресурс", "people"),
    "buy": Subject("покупка", "units", (NO, "only"), many=True),
    "sortie": Subject("вылазка", words=(NO, YES)),
    "commander": Subject("командир", "people"),
    "relief": Subject("выручка", "people", many=True),
    "defence": Subject("оборона", words=("fight", "evade", "shelter")),
    "evasion": Subject("уклонение", "places"),
    "initiative": Subject("инициатива", words=("fire", "melee")),
    "losses": Subject("потери", "units", many=True),
    "retreat": Subject("отступление", words=("fight", "retreat")),  # or a number of units
    "refuge": Subject("убежище", words=("track", "shelter")),
    "garrison": Subject("гарнизон", "people"),
    "combat": Subject("боевые", "cards", (NO, ALL), secret=True, many=True),
    "cancel": Subject("отмена", "cards", (NO, YES, ALL), secret=True),
    "discard": Subject("сброс", "cards", (NO, ALL), secret=True, many=True),
}
# Not a standing order: the game waits while a moderator carries out a card.
RULING = "ruling"
QUESTIONS = {**SUBJECTS, RULING: Subject("", words=("done",))}
