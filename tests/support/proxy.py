"""A proxy on loopback that stands before a throwaway wiki, records requests and spoils some.

    with Proxy(ru_wiki.api) as proxy:       # give pbp proxy.api
        proxy.on(edit, lose_reply)          # the next edit
        proxy.on(any_request, status(503), times=None)
        proxy.on(edit, before(player_saves), skip=1)

A fault is a function of the request and of `forward`, which asks the wiki. It returns the Reply
to send, or None to hang up.
"""

import json
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from email import message_from_bytes
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

_PER_HOP = {"connection", "content-length", "transfer-encoding", "keep-alive", "accept-encoding"}


@dataclass
class Request:
    method: str
    path: str
    headers: dict[str, str]
    body: bytes = field(repr=False)
    values: dict[str, str]
    closing: threading.Event = field(repr=False)  # set when the proxy stops

    @property
    def action(self):
        return self.values.get("action")


@dataclass
class Reply:
    status: int
    body: bytes = b""
    headers: list[tuple[str, str]] = field(default_factory=list)
    sent: int | None = None  # hang up after so many bytes of the body
    pause: float = 0  # seconds before each byte


@dataclass
class Rule:
    matches: Callable
    fault: Callable
    skip: int
    times: int | None
    fired: int = 0


class Proxy:
    def __init__(self, api):
        self._wiki = urlsplit(api)
        assert self._wiki.hostname == "127.0.0.1", "only for a throwaway wiki"
        self.requests: list[Request] = []
        self._rules: list[Rule] = []
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.proxy = self
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        self.api = self.address + self._wiki.path

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def actions(self):
        return [request.action for request in self.requests]

    def on(self, matches, fault, *, skip=0, times=1):
        """Spoils `times` matching requests (None: all) after the first `skip`. See Rule.fired."""
        rule = Rule(matches, fault, skip, times)
        self._rules.append(rule)
        return rule

    def clear(self):
        """Forgets the rules and the requests so far."""
        self._rules.clear()
        self.requests.clear()

    def answer(self, method, path, headers, body):
        request = Request(method, path, headers, body, _values(path, headers, body), self._closing)
        with self._lock:
            self.requests.append(request)
            fault = self._fault_for(request)
        return fault(request, lambda: self._forward(request))

    def _fault_for(self, request):
        for rule in self._rules:
            if rule.fired == rule.times or not rule.matches(request):
                continue
            if rule.skip:
                rule.skip -= 1
                continue
            rule.fired += 1
            return rule.fault
        return lambda request, forward: forward()

    def _forward(self, request):
        with closing(HTTPConnection(self._wiki.netloc, timeout=90)) as wiki:
            headers = dict(_end_to_end(request.headers.items()))
            wiki.request(request.method, request.path, request.body, headers)
            reply = wiki.getresponse()
            return Reply(reply.status, reply.read(), _end_to_end(reply.getheaders()))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.proxy.answer(self.command, self.path, dict(self.headers), body)
        if reply is not None:
            with suppress(ConnectionError):
                self._send(reply)

    do_POST = do_GET

    def _send(self, reply):
        self.send_response_only(reply.status)
        for name, value in [*reply.headers, ("Content-Length", str(len(reply.body)))]:
            self.send_header(name, value)
        self.end_headers()
        body = reply.body[: reply.sent]
        while reply.pause and body and not self.server.proxy._closing.wait(reply.pause):
            self.wfile.write(body[:1])
            body = body[1:]
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def _end_to_end(headers):
    return [(name, value) for name, value in headers if name.lower() not in _PER_HOP]


def _values(path, headers, body):
    values = dict(parse_qsl(urlsplit(path).query, keep_blank_values=True))
    kind = headers.get("Content-Type", "")
    if not kind.startswith("multipart/"):
        return values | dict(parse_qsl(body.decode(), keep_blank_values=True))
    for part in message_from_bytes(f"Content-Type: {kind}\n\n".encode() + body).get_payload():
        name = part.get_param("name", header="Content-Disposition")
        values[name] = part.get_payload(decode=True).decode(errors="replace")
    return values


# Which requests


def any_request(request):
    return True


def having(**values):
    return lambda request: all(request.values.get(name) == str(values[name]) for name in values)


edit = having(action="edit")
login = having(action="login")
poll = having(action="query", prop="info")
history = having(action="query", prop="revisions")


# Faults


def drop(request, forward):
    """The wiki never sees the request."""


def lose_reply(request, forward):
    forward()


def cut_reply(request, forward):
    reply = forward()
    return replace(reply, sent=len(reply.body) // 2)


def hang(request, forward):
    request.closing.wait()


def trickle(request, forward):
    return replace(forward(), pause=0.1)


def html(request, forward):
    page = b"<!DOCTYPE html><html><body><h1>Back soon</h1></body></html>"
    return Reply(200, page, [("Content-Type", "text/html")])


def status(code, retry_after=None, **headers):
    if retry_after is not None:
        headers["Retry-After"] = str(retry_after)
    return lambda request, forward: Reply(code, b"<h1>Error</h1>", list(headers.items()))


def api_error(code, info="", headers=()):
    body = json.dumps({"error": {"code": code, "info": info}}).encode()
    headers = [("Content-Type", "application/json; charset=utf-8"), *headers]
    return lambda request, forward: Reply(200, body, headers)


def maxlag(retry_after=0):
    headers = [("Retry-After", str(retry_after)), ("X-Database-Lag", "9")]
    return api_error("maxlag", "Waiting for a database server: 9 seconds lagged.", headers)


def before(callback, fault=None):
    """Calls back, then forwards the request or hands it to the fault."""

    def run(request, forward):
        callback()
        return fault(request, forward) if fault else forward()

    return run


def after(callback, fault=None):
    """Forwards the request and calls back, then sends the wiki's reply or the fault's."""

    def run(request, forward):
        reply = forward()
        callback()
        return fault(request, lambda: reply) if fault else reply

    return run
