"""The game's loop, played over HTTP on a site that is served for real."""

SEAT_THE_CAST = """
from tests.support.cast import Cast

print(Cast().scene.get_absolute_url())
"""


def seat_the_cast(site, **variables):
    """Returns the path of their scene."""
    return site.shell(SEAT_THE_CAST, **variables)


def play(ana, gm, scene):
    """Returns the scene as Ana then sees it."""
    post = {"body": "She backs up two steps.", "intention": "force the door", "skill": "Athletics"}
    before = len(ana.get(scene).press("Post", post).soup.select(".roll"))
    gm.get("/queue/").press("Roll").press("Finish and next", {"narration": "The hinges shriek."})
    page = ana.get(scene)
    assert len(page.soup.select(".roll")) == before + 1
    assert "Inés · Athletics" in page.texts(".roll")[-1]
    assert "The hinges shriek." in page.text
    return page


def sign_in_and_play(served, scene):
    return play(served.sign_in("ana@example.org").visitor, served.sign_in().visitor, scene)
