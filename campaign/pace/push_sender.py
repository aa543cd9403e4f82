"""The program that `push_api` runs. The site never imports it, and it needs no Django.

`keys` prints a new key pair. `send` reads a `Batch`, and prints each response as it comes.
"""

import sys
from concurrent.futures import ThreadPoolExecutor, as_completed

import msgspec
import pywebpush
import requests
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid
from py_vapid.utils import b64urlencode

from campaign.pace.push_api import TTL, Batch, Message, Response


def _print_keys() -> None:
    pair = Vapid()
    pair.generate_keys()
    private = pair.private_key.private_numbers().private_value.to_bytes(32)
    public = pair.public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    print(b64urlencode(private), b64urlencode(public))


def send(batch: Batch, message: Message) -> Response:
    key = Vapid.from_string(batch.private_key)
    key.conf["no-strict"] = True  # or it refuses a contact URL that has a port
    with requests.Session() as session:
        session.max_redirects, session.trust_env = 0, False
        try:
            answer = pywebpush.webpush(
                {
                    "endpoint": message.endpoint,
                    "keys": {"p256dh": message.p256dh, "auth": message.auth},
                },
                message.text,
                vapid_private_key=key,
                vapid_claims={"sub": batch.contact},
                ttl=TTL,
                headers={"Urgency": "high", "Content-Type": "application/octet-stream"},
                timeout=batch.timeout,
                requests_session=session,
            )
        except (pywebpush.WebPushException, requests.RequestException) as error:
            if (answer := error.response) is None:
                return Response(error=type(error).__name__)  # its message has the secret URL
        except ValueError:
            return Response(error="The key is not on the curve", has_bad_keys=True)
    wait = answer.headers.get("Retry-After", "")
    seconds = min(int(wait), TTL) if wait.isdecimal() and len(wait) < 10 else 0
    return Response(answer.status_code, f"{answer.status_code} {answer.reason}", seconds)


def _send_batch() -> None:
    batch = msgspec.json.decode(sys.stdin.buffer.read(), type=Batch)
    with ThreadPoolExecutor(len(batch.messages)) as pool:
        indexes = {pool.submit(send, batch, each): i for i, each in enumerate(batch.messages)}
        for sent in as_completed(indexes):
            sys.stdout.buffer.write(msgspec.json.encode((indexes[sent], sent.result())) + b"\n")
            sys.stdout.flush()


if __name__ == "__main__":
    {"keys": _print_keys, "send": _send_batch}[sys.argv[1]]()
