"""mwclient, without the OAuth libraries that it would load in every run.

They are a tenth of an idle run, and only a login by OAuth 1 needs them.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

_OAUTH = "requests_oauthlib"


def _sign_with(*keys: str) -> Any:
    return import_module(_OAUTH).OAuth1(*keys)


def _load() -> Any:
    if _OAUTH in sys.modules:
        return import_module("mwclient")
    # OAuth1 is all that mwclient takes from there, and nothing else meets the stand-in.
    sys.modules[_OAUTH] = stand_in = ModuleType(_OAUTH)
    vars(stand_in).update(OAuth1=_sign_with)
    try:
        return import_module("mwclient")
    finally:
        del sys.modules[_OAUTH]


mwclient = _load()
