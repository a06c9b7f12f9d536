"""Renders all that players would read."""

from collections.abc import Iterable
from random import Random

from msgspec.structs import replace

from pbp.boards.taps import FromTo, as_json, declared, declared_free
from pbp.core.files import read_toml
from pbp.core.game import Game
from pbp.core.message import Message, Words
from pbp.core.rules import Channel
from pbp.referee.model.match import Match
from pbp.referee.model.orders import refusal
from pbp.referee.publication.letters import facts_of
from pbp.testing.faults import require

_STEPS_TRIED = 3


def check_translated(game: Game, language: str) -> None:
    """Otherwise players get the English, and nobody is told."""
    for file in sorted(game.templates.glob("messages*.toml")):
        for key, texts in read_toml(file).items():
            require(language in texts, "untranslated", name=f"{file.name}: {key}", into=language)
    for file in sorted(game.templates.glob("*.en.*")):
        twins = (file.name.replace(".en.", middle) for middle in (f".{language}.", "."))
        found = any(file.with_name(twin).is_file() for twin in twins)
        require(found, "untranslated", name=file.name, into=language)


class Page:
    """One game's page in one language, as the referee first made it."""

    def __init__(self, start: Match, words: Words) -> None:
        self._words = words
        bare = start.sheet(words)
        self._sheet = type(bare)(replace(bare.paper, look=bare.design(())))
        self._text = self._sheet.create(start.view(), ())

    def check(self, match: Match) -> None:
        sheet, view = self._sheet, match.view()
        text = sheet.draw(self._text, view, ())
        faults = sheet.faults(text, view) or sheet.faults(sheet.create(view, ()), view)
        require(not faults and sheet.draw(text, view, ()) == text, "unsteady_page")
        sheet.read(text, view)
        sheet.show(view)
        sheet.html(view)
        self.say([sheet.latest(view), match.ending(), *(duty.what for duty in match.duties)])
        if any(one.kind == "order" and one.channel is Channel.OPEN for one in match.entries[-1:]):
            self._words.say(sheet.summary(view), "summary")
        for seat in () if match.outcome else match.seats:
            if letter := match.rules.letter(match.state, seat):
                self._check_letter(letter, match.rules.letter_size)

    def check_taps(self, match: Match, random: Random) -> None:
        """The referee passes over taps that fail, so nothing else would show it."""
        view = match.view()
        for seat in (*match.seats, None):
            as_json(declared_free(match.rules, view, seat), self._words.say)
        for duty in match.duties:
            taps = declared(match.rules, view, duty)
            as_json(taps, self._words.say)
            # A step that is combined with others may need them, and a secret one a hand.
            plain = (tap for tap in taps if not (tap.combines or tap.sealed or duty.secret))
            steps = [step for tap in plain if isinstance(tap, FromTo) for step in tap.steps]
            for step in random.sample(steps, min(_STEPS_TRIED, len(steps))):
                text = step.order
                text = self._words.say(text, "text") if isinstance(text, Message) else text
                error = refusal(match, duty.seat, text, Channel.OPEN)
                require(not error, "tap_refused", text=text, reason=error and error.message)

    def say(self, messages: Iterable[Message | None]) -> None:
        for message in filter(None, messages):
            self._words.say(message)

    def _check_letter(self, letter: Message, size: int) -> None:
        length = len((facts_of(letter) + self._words.say(letter, "text")).encode())
        require(length <= size, "letter_too_long", length=length, size=size)
