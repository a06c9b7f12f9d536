"""The words of orders, in lower case and with е for ё."""

from pbp.games.smuta.rules.standing import SUBJECTS


def _by_word(meanings: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in meanings.items() for word in words.split()}


VERBS = _by_word(
    {
        "play": "play plays сыграть играть играю играем играет разыграть разыгрываю разыгрываем "
        "разыгрывает",
        "trade": "trade trades exchange swap обмен обменять обмениваю обмениваем менять меняю "
        "меняем поменять",
        "roll": "roll rolls бросок броска броски бросить бросать бросаю бросаем кидаю",
        "storm": "storm storms assault assaults штурм штурмовать штурмую штурмуем штурмует "
        "штурмуют",
        "besiege": "besiege besieges осадить осаждать осаждаю осаждаем осаждает осаждают",
        "contest": "contest contests спор спорю оспорить оспариваю",
        "enthrone": "enthrone crown венчать венчаю венчаем венчание венчается короновать короную",
        "move": "move moves go goes march marches идет идут идти иду идем пойти перейти переходит "
        "переходят двигается двигаются движется движутся выступает выступают",
        "attack": "attack attacks sortie sally sallies атака атаковать атакую атакуем атакует "
        "атакуют нападает нападают напасть вылазка вылазку",
        "recruit": "recruit recruits raise raises набор набрать набирать набираю набираем "
        "набирает набирают формирует формируют формировать формирование",
        "hold": "hold holds stay stays stand stands стоит стоят стоять остается остаются",
        "campaign": "campaign поход",
        "join": "join joins ride rides едет ехать присоединяется присоединить",
        "pass": "pass passes skip пас пасую пасуем пропуск пропускаю пропускаем пропустить",
        "wait": "wait waits жду ждем ждать ждет ждут подожду",
        "take": "take takes взять беру берем брать",
        "discard": "discard discards сброс сбросить сбрасываю сбрасываем",
        "standing": "standing наказ",
        "choose": "choose answer выбираю выбираем выбор выбрать ответ",
    }
)
ARMY_VERBS = {"move", "attack", "recruit", "hold"}
PLACE_VERBS = ARMY_VERBS | {"storm", "besiege", "take"}  # those that may name a place
SHORTEST_VERB = 4  # of the beginnings of verbs that are read as those verbs
# "Осада Смоленска" is an order, but in a list of purchases the word is the marker.
SIEGE_NOUNS = {"siege", "осада", "осаду", "осадой", "осады"}

VALUES = _by_word(
    {
        "ask": "ask спрашивать спросить спрашивай спрашивайте спроси спросите",
        "default": "default usual обычно умолчанию",
        "yes": "yes да",
        "no": "no none nothing nobody нет ничего никого",
        "all": "all any все любую любые",
        "done": "done готово",
        "fight": "fight fights fighting бой боем биться сражаться сражаюсь",
        "bypass": "bypass мимо обходить обойти",
        "evade": "evade уклоняться уклониться уклоняюсь",
        "shelter": "shelter укрыться укрываться укрываюсь",
        "retreat": "retreat retreats withdraw отступаем отходить отступать отступить отступаю",
        "track": "track дорожка дорожку",
        "fire": "fire стрельба стрельбу стрелковый",
        "melee": "melee рукопашная рукопашную рукопашный ближний",
        "hold": "hold стоять стоят",
        "recruit": "recruit набирать набирают набор",
        "siege": " ".join(SIEGE_NOUNS),
        "artillery": "artillery артиллерия артиллерию артиллерией",
        "resource": "resource ресурс ресурсом",
        "only": "only только",
        "politics": "politics political политика политику политике политическую политическая",
        "war": "war military война войну войне военную военная",
        "season": "season both сезон сезона обе",
        "via": "via through через",
        "from": "from из от",
        "others": "others",
        "legitimacy": "legitimacy",
    }
)
SEASON_WORDS = _by_word(
    {
        "spring": "spring весна весной весну",
        "summer": "summer лето летом",
        "autumn": "autumn осень осенью",
        "winter": "winter зима зимой зиму",
    }
)
SUBJECT_WORDS = {
    **{word: key for key, subject in SUBJECTS.items() for word in (key, subject.ru)},
    **{"defense": "defence", "siege": "besiege"},
}
COUNTS = {"twice": 2, "дважды": 2, "thrice": 3, "трижды": 3, "one": 1, "two": 2, "three": 3}
COUNTS |= {"один": 1, "одну": 1, "одного": 1, "два": 2, "две": 2, "двух": 2, "три": 3, "трех": 3}
COUNTS |= {"four": 4, "five": 5, "четыре": 4, "пять": 5, "одна": 1, "одних": 1, "двое": 2}

AND = {"and", "и", "а"}
THEN = {"then", "затем", "потом"}
FILLERS = frozenset(
    _by_word(
        {
            "en": "i we me my the a to on at in into for of with against as by card cards army "
            "phase times marker tsar order orders whole this please",
            "ru": "я мы меня в во на к ко с со у за по для против как при до карту карты карта "
            "армия армией войско войском фаза фазу фазе раз раза маркер маркером царем царство "
            "царь государев весь этот год года г г. под делает объявляю объявить пожалуйста",
        }
    )
)
TOWARDS = ("в", "во", "на", "к", "ко", "to", "into")
# Words that may stand in some steps and add nothing to them.
UNITS = (
    "unit",
    "units",
    "troops",
    "войска",
    "войск",
    "части",
    "частях",
    "частей",
    "частями",
    "отряда",
)
COMPASS = ("north", "south", "east", "west", "север", "юг", "восток", "запад")
FORTRESS = ("крепость", "крепости", "fortress")
THRONE = ("престоле", "престол", "трон", "throne", "call", "declare")
# Words that no order holds, and without which a step could mean the opposite, or be for later.
DENIALS = frozenset(
    _by_word(
        {
            "en": "without except neither nor cannot t avoid avoids avoiding away forget stop "
            "leave leaves off next later tomorrow last was were did fall",
            "ru": "без кроме ни нельзя незачем отказываюсь отменяю отмените избегает следующем "
            "следующий следующей следующую позже завтра прошлом был была бы "
            "последним последней",
        }
    )
)
# Idioms become these, which are read before the verbs are.
MARKERS = ("not", "if", "otherwise", "or", "attacked", "rather", "he", "it", "whether")
WORDS = FILLERS.union(
    VERBS, VALUES, SEASON_WORDS, COUNTS, AND, THEN, UNITS, COMPASS, FORTRESS, THRONE, MARKERS
)
