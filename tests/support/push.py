"""A push service on loopback, with the browsers behind it.

It checks each VAPID token (RFC 8292) and decrypts each message (RFC 8291) by its own code.
"""

import hmac
import json
import secrets
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.test import override_settings

from campaign.pace import pushing
from campaign.pace.models import Device, Push
from tests.support.visitor import Visitor

SETTINGS = "/notifications/settings/"


def encode(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def decode(text):
    return urlsafe_b64decode(text + "==")


def _point(data):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), data)


def _hkdf(salt, secret, info, length):
    return hmac.digest(hmac.digest(salt, secret, "sha256"), info + b"\1", "sha256")[:length]


class Subscription:
    """Gives the `answers` in turn, each a status and headers, and then takes what is sent."""

    def __init__(self, endpoint, site_key):
        self.site_key, self.auth = site_key, secrets.token_bytes(16)
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.public = self.key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.fields = {
            "endpoint": endpoint,
            "p256dh": encode(self.public),
            "auth": encode(self.auth),
        }
        self.messages, self.answers, self.requests = [], [], 0
        self.answering = threading.Event()  # while it is clear, requests hang
        self.answering.set()

    def take(self):
        taken, self.messages = self.messages, []
        return taken

    def titles(self):
        return sorted(message["title"] for message in self.take())

    def decrypt(self, body):
        salt, sender, sealed = body[:16], body[21:86], body[86:]
        shared = self.key.exchange(ec.ECDH(), _point(sender))
        secret = _hkdf(self.auth, shared, b"WebPush: info\0" + self.public + sender, 32)
        key = _hkdf(salt, secret, b"Content-Encoding: aes128gcm\0", 16)
        nonce = _hkdf(salt, secret, b"Content-Encoding: nonce\0", 12)
        return AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0").removesuffix(b"\2")

    def is_authorized(self, header, origin):
        scheme, _, rest = header.partition(" ")
        parts = dict(part.strip().split("=", 1) for part in rest.split(","))
        signed, _, signature = parts["t"].rpartition(".")
        r, s = (int.from_bytes(half) for half in (decode(signature)[:32], decode(signature)[32:]))
        try:
            _point(decode(self.site_key)).verify(
                encode_dss_signature(r, s), signed.encode(), ec.ECDSA(hashes.SHA256())
            )
        except InvalidSignature:
            return False
        head, claims = (json.loads(decode(part)) for part in signed.split("."))
        return (
            (scheme, parts["k"], head["alg"]) == ("vapid", self.site_key, "ES256")
            and claims["aud"] == origin
            and claims["sub"].startswith(("https://", "mailto:"))
            and 0 < claims["exp"] - real_time() <= 24 * 3600
        )


def real_time():
    """The sender is another process, whose clock no test moves."""
    return time.monotonic() + _EPOCH


_EPOCH = time.time() - time.monotonic()


class PushService(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.origin = f"http://{self.host}"
        self.subscriptions = {}

    def subscribe(self, site_key):
        path = f"/push/{secrets.token_urlsafe()}"
        self.subscriptions[path] = Subscription(self.origin + path, site_key)
        return self.subscriptions[path]

    def turn_on(self, visitor, **changes):
        """Does what `static/js/push.js` does, and returns the subscription."""
        form = visitor.get(SETTINGS).soup.select_one("#subscribe")
        fields = {field["name"]: field.get("value", "") for field in form.select("input")}
        fields["do"] = "add"
        key = json.loads(visitor.post(form["data-action"], fields | {"do": "key"}).html)["key"]
        subscription = self.subscribe(key)
        subscription.page = visitor.post(
            form["data-action"], fields | subscription.fields | changes
        )
        return subscription


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        status, headers = self.answer(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def answer(self, body):
        if not (subscription := self.server.subscriptions.get(self.path)):
            return 404, {}
        subscription.requests += 1
        subscription.answering.wait()
        if subscription.answers:
            return subscription.answers.pop(0)
        if not subscription.is_authorized(self.headers["Authorization"], self.server.origin):
            return 403, {}
        if not int(self.headers["TTL"]) or self.headers["Content-Encoding"] != "aes128gcm":
            return 400, {}
        if len(body) > 4096:
            return 413, {}
        subscription.messages.append(json.loads(subscription.decrypt(body)))
        return 201, {}

    def log_message(self, *arguments):
        pass


@contextmanager
def push_on_loopback():
    with PushService() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            for subscription in server.subscriptions.values():
                subscription.answering.set()
            server.shutdown()


@pytest.fixture
def push_service(settings):
    """The only push service that the site may call."""
    with push_on_loopback() as server:
        settings.PUSH_HOSTS = [server.host]
        yield server


UNCALLED = "127.0.0.1"


def give_device(user):
    """For `pushed_to`. Its address is not an allowed one, so nothing can be sent to it."""
    session = Visitor(user).client.session.session_key
    Device.objects.create(user=user, session_id=session, endpoint=f"http://{UNCALLED}/{user.pk}")


@override_settings(PUSH_HOSTS=[UNCALLED])
def pushed_to(user):
    """All that the user's devices would now be sent, as it is before it is encrypted."""
    outgoing = [o for device in Device.objects.filter(user=user) for o in pushing.prepare(device)]
    Push.objects.filter(device__user=user).delete()
    return "\n".join(each.message.text for each in outgoing)
