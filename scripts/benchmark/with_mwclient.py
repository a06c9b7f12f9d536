"""The floor for any program built on mwclient: the requests of with_bare_http.py, sent through it.

python with_mwclient.py TITLES [TITLE ...], with PORT and COOKIE set.
"""

import os
import sys

import mwclient

site = mwclient.Site(
    f"127.0.0.1:{os.environ['PORT']}",
    path="/",
    scheme="http",
    do_init=False,
    custom_headers={"Cookie": os.environ["COOKIE"]},
)
site.post("query", prop="info", titles=sys.argv[1], formatversion=2)
for title in sys.argv[2:]:
    asked = {"prop": "revisions", "rvprop": "ids|content", "rvslots": "main", "meta": "tokens"}
    found = site.post("query", titles=title, formatversion=2, **asked)["query"]
    (base,) = found["pages"][0]["revisions"]
    text, token = base["slots"]["main"]["content"] + "\nruled", found["tokens"]["csrftoken"]
    site.post("edit", title=title, text=text, summary="ruled", baserevid=base["revid"], token=token)
