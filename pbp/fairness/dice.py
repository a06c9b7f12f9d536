"""Dice that no player can foresee and anyone can check once the seed is revealed."""

import hmac

from pbp.fairness.encoding import frame

_OUTCOMES = 2**256


class FairDice:
    """`post` and `time` are those of the latest accepted post; `counter` is the next unused."""

    def __init__(self, seed: str, page_id: int, counter: int, post: str, time: int) -> None:
        self._seed = seed.encode()
        self._page_id = page_id
        self._post = post
        self._time = time
        self.counter = counter

    def below(self, bound: int) -> int:
        if not 0 < bound <= _OUTCOMES:
            raise ValueError(f"A die cannot have {bound} sides")
        # The numbers past the last whole multiple of the bound would favour low results.
        limit = _OUTCOMES - _OUTCOMES % bound
        while (number := self._next()) >= limit:
            pass
        return number % bound

    def _next(self) -> int:
        message = frame("pbp-dice", self._page_id, self.counter, self._time, self._post)
        self.counter += 1
        return int.from_bytes(hmac.digest(self._seed, message, "sha256"), "big")
