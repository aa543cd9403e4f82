import threading

from trials.soak import members
from trials.soak.evidence import Seat, Seen, Table


def test_a_gm_has_at_most_two_others_to_wait_behind_on_a_stalled_site(monkeypatch):
    stop, resolutions, waiting = threading.Event(), threading.Semaphore(0), []

    def stall(member):
        if member.seat.role != "gm":
            waiting.append(member)
            stop.wait()

    for errand in ("post", "read", "download"):
        monkeypatch.setattr(members.Member, errand, stall)
    monkeypatch.setattr(members.Member, "resolve", lambda gm: resolutions.release())
    monkeypatch.setattr(members, "LONGEST_PAUSE", 0.001)
    seats = [Seat(number, "player" if number else "gm", "", "") for number in range(10)]
    table = Table("Table 1", "d100", seats, {}, [], {}, [])
    seated = [members.Member(0, table, seat, Seen(), 1, faults=False) for seat in seats]
    threads = members.threads_for(seated, stop)
    for thread in reversed(threads):
        thread.start()
    resolved = all(resolutions.acquire(timeout=60) for _resolution in range(50))
    stop.set()
    for thread in threads:
        thread.join()
    assert resolved
    assert len(waiting) <= members.BESIDE_THE_GM
