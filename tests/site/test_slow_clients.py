"""Clients that stop halfway, against one worker and its four threads."""

import json
import random
import socket
from http.client import HTTPResponse
from urllib.parse import urlsplit

from PIL import Image

from tests.site.loop import play
from tests.support import pictures

LENGTHEN_THE_LOG = """
from django.db import transaction
from campaign.ledger.append import EntryContent
from campaign.ledger.append import EntrySpec
from campaign.ledger.append import append
from campaign.table.models import Member

gm = Member.objects.get(role="gm")
with transaction.atomic():
    for _ in range(1000):
        append(EntrySpec("adjust", "filler", gm), EntryContent(effects={"filler": "x" * 6000}))
"""


def noise(side):
    pixels = random.Random(1).randbytes(side * side * 4)
    return pictures.encoded(Image.frombytes("RGBA", (side, side), pixels))


def connect(site, served, sent):
    """Its small window leaves a download waiting on the server's side."""
    client = site.stack.enter_context(socket.socket())
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 32 * 1024)
    client.settimeout(60)
    client.connect(("127.0.0.1", urlsplit(served.address).port))
    client.sendall(sent)
    return client


def head(method, path, headers):
    lines = [f"{method} {path} HTTP/1.1", "Host: localhost", *map(": ".join, headers.items())]
    return "\r\n".join([*lines, "", ""]).encode()


def answer(client):
    response = HTTPResponse(client)
    response.begin()
    assert response.status == 200
    return response


def test_slow_clients_delay_nobody_and_are_served_in_the_end(site, scene):
    served = site.serve()
    campaign = "/".join(scene.split("/")[:3])
    ana, gm = served.sign_in("ana@example.org").visitor, served.sign_in().visitor
    upload = gm.get(scene).soup.select_one("[data-upload]")["data-upload"]
    markup = json.loads(gm.upload(upload, noise(700)).html)["markup"]
    image = f"/images/{markup.partition('image:')[2][:36]}/"
    [stored] = (path for path in (site.data / "uploads").rglob("*") if path.is_file())
    assert stored.stat().st_size > 1_000_000

    signed = {"Cookie": "; ".join(f"{each.name}={each.value}" for each in gm.cookies)}
    kind, body = gm.multipart(noise(300))
    posting = signed | {"Content-Type": kind, "Content-Length": str(len(body))}
    request = head("POST", upload, posting) + body
    in_headers = [connect(site, served, request[:40]) for _ in range(100)]
    in_body = [connect(site, served, request[:-1000]) for _ in range(100)]
    in_file = [answer(connect(site, served, head("GET", image, signed))) for _ in range(100)]
    play(ana, gm, scene)

    site.shell(LENGTHEN_THE_LOG)
    log = f"{campaign}/log/rolls.jsonl"
    in_stream = [answer(connect(site, served, head("GET", log, signed))) for _ in range(8)]
    assert "The hinges shriek." in ana.get(scene).text
    whole = gm.get(log).response.content
    assert len(whole) > 6_000_000

    in_headers[0].sendall(request[40:])
    in_body[0].sendall(request[-1000:])
    for client in (in_headers[0], in_body[0]):
        assert "image:" in json.load(answer(client))["markup"]
    assert in_file[0].read() == stored.read_bytes()
    assert in_stream[0].read() == whole
    for client in (*in_headers, *in_body, *in_file, *in_stream):
        client.close()
    assert ana.get("/health").text == "ok"
    assert "ERROR" not in (site.folder / "stderr").read_text()


def test_what_the_server_hands_to_django(site, scene):
    served = site.serve(CANDIL_ARCHIVE_LIMIT="1 KB")
    gm = served.sign_in().visitor
    log = "/".join(scene.split("/")[:3]) + "/log/rolls.csv"
    english = gm.get(log).html.splitlines()
    gm.headers = {"Accept-Language": "es"}
    spanish = gm.get(log).html.splitlines()
    assert ("Public" in english[1], "Pública" in spanish[1]) == (True, True)
    gm.headers = {"Accept_Language": "es"}
    assert gm.get(log).html.splitlines() == english

    refusal = gm.upload(scene, bytes(21 * 2**20), body="The tide turns.")
    assert (refusal.status, refusal.texts("textarea")) == (413, ["The tide turns."])
    assert "Nothing over 1.0 KB" in refusal.text
