"""A stand-in for Discord's “Execute Webhook” on loopback, which enforces its documented rules."""

import json
import re
import threading
import time
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

PATH = "/api/webhooks/123/tOk-en_1"
CHANNEL = "1"
WINDOW = 2  # seconds, of the rate limit


def _length(text):
    return len(text.encode("utf-16-le")) // 2


def _error(status, code, message):
    return status, {}, {"code": code, "message": message}


class Discord(HTTPServer):
    """Gives the `answers` in turn, and then follows the rules."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}{PATH}"
        self.requests, self.answers = [], []
        self.channels = defaultdict(list)  # what each channel or thread has taken
        self.threads, self.locked, self.ids = {}, set(), count(1000)
        self.is_forum = self.needs_tag = self.is_blocked = False
        self.banned = None  # a word
        self.per_window, self.resets_at, self.used = 1000, 0, 0

    @property
    def texts(self):
        return [body["embeds"][0]["description"] for _path, body in self.requests]

    def answer(self, path, agent, body):
        if self.is_blocked or not re.match(r"DiscordBot \(https?://\S+, [\d.]+\)", agent):
            return _error(403, 40333, "Cloudflare is blocking your request")
        if not re.match(r"/api/v(9|10)/webhooks/\d+/[\w-]+\?", path):
            return _error(400, 50041, "Invalid API version provided")  # the others are deprecated
        if time.time() >= self.resets_at:
            self.resets_at, self.used = time.time() + WINDOW, 0
        self.used += 1
        left = self.resets_at - time.time()
        if self.used > self.per_window:
            return 429, {"Retry-After": str(WINDOW)}, {"retry_after": left, "global": False}
        query = dict(parse_qsl(urlsplit(path).query))
        status, _headers, content = self.take(query.get("thread_id"), body)
        limit = {
            "X-RateLimit-Remaining": str(self.per_window - self.used),
            "X-RateLimit-Reset-After": f"{left:.3f}",
        }
        return (status, limit, content) if query.get("wait") == "true" else (204, limit, None)

    def take(self, thread, body):
        [embed], name = body["embeds"], body.get("thread_name")
        parts = [embed["title"], embed.get("author", {}).get("name", ""), embed["description"]]
        too_long = (
            _length(part) > most for part, most in zip(parts, (256, 256, 4096), strict=True)
        )
        if any(too_long) or (name is not None and not 1 <= _length(name) <= 100):
            return _error(400, 50035, "Invalid Form Body")
        if name and not self.is_forum:
            return _error(400, 220003, "Webhooks can only create threads in forum channels")
        if self.is_forum and bool(name) == bool(thread):
            return _error(400, 220002 if name else 220001, "Give one of thread_name and thread_id")
        if name and self.needs_tag:
            return _error(400, 40067, "A tag is required to create a forum post in this channel")
        if thread and thread not in self.threads:
            return _error(400, 10003, "Unknown Channel")
        if thread in self.locked:
            return _error(403, 160005, "Thread is locked")
        if self.banned and self.banned in embed["description"]:
            return _error(400, 200000, "Message was blocked by automatic moderation")
        if name:
            self.threads[thread := str(next(self.ids))] = name
        self.channels[thread or CHANNEL].append(embed["description"])
        return 200, {}, {"id": str(next(self.ids)), "channel_id": thread or CHANNEL}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.path, body))
        if server.answers:
            answer = server.answers.pop(0)
        else:
            answer = server.answer(self.path, self.headers["User-Agent"], body)
        if answer is None:
            return
        status, headers, content = answer
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def discord_on_loopback():
    with Discord() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()
