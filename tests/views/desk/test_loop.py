from tests.support.cast import key


def test_an_intention_is_posted_rolled_narrated_and_logged(cast, dice):
    ana, gm = cast.browser("ana"), cast.browser("gm")
    post = {"body": "She backs up two steps.", "intention": "force the door", "skill": "Athletics"}
    scene = ana.get(cast.scene).press("Post", post)
    assert scene.texts(".state") == ["Waiting for the GM"]

    dice.load(cast.gm, 37)
    desk = gm.get("/queue/")
    assert "45% to succeed" in desk.text
    desk = desk.press("Roll", {"modifier-0-value": " +10 %", "modifier-0-reason": "rotten frame"})
    scene = ana.get(cast.scene)
    assert scene.texts(".state") == ["Being resolved"]
    assert "The GM is writing" in scene.text

    assert "The queue is empty" in desk.press("Finish and next", {"narration": "It gives."}).text
    scene = ana.get(cast.scene)
    number = cast.rolls.get().number
    card = f"#{number} Inés · Athletics 45 Athletics +10 rotten frame = 55 37 ≤ 55 Success"
    assert scene.with_cards().texts(".card") == [card]
    assert scene.texts(".state") == ["Resolved"]
    entry = scene.with_cards().follow(f"#{number}")
    assert "force the door" in entry.text
    assert "It gives." in entry.follow("the post in").text
    log = ana.get(cast.url("log"))
    row = f"#{number} Inés · Athletics 37 ≤ 55 Success"
    assert log.texts(".log-table tbody tr")[0].startswith(row)
    assert log.follow(f"#{number}").texts(".card") == [card]


def test_a_player_shot_with_a_37_reads_a_severe_wound(cast, dice):
    dice.load(cast.gm, 37)
    desk = (
        cast.browser("gm")
        .get(cast.url("unprompted", cast.scene))
        .press("Switch", {"action": "attack"})
    )
    desk = desk.press("Roll", {"attack-actor": key(cast.npc), "attack-victim": key(cast.ines)})
    assert "Damage 37 Inés’s hit points 60 → 23" in desk.text
    desk.press("Finish", {f"wound-{key(cast.ines)}-w1": "A hole under the ribs."})

    for where in (cast.scene, cast.ines, cast.url("log")):
        page = cast.browser("ana").get(where).with_cards()
        assert "Severe wound" in page.text
        assert where == cast.url("log") or "Severe wound A hole under the ribs." in page.text
        assert not page.soup.select("[data-gm-only], .die")
    assert "−30 to every roll" in cast.browser("ana").get(cast.ines).text
