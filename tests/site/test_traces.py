"""What the data folder's files hold after a deletion or a purge."""

WRITE = """
from django.core.mail import send_mass_mail
from campaign.table.actions import accounts
from campaign.table.models import Member
from campaign.threads import actions
from campaign.threads.models import Voice

ana, ben = (Member.objects.get(user__name=name) for name in ("Ana", "Ben"))
accounts.rename(ana.user, "Zóraida Quintanilla")
actions.write(ben, ben.campaign.scenes.get(), "Hello, @Zóraida Quintanilla", Voice.OOC)
send_mass_mail([
    ("Zóraida Quintanilla is now a GM", "", None, ["ben@example.org"]),
    ("News", "The wheel turns: /c/the-weir/", None, ["ben@example.org"]),
    ("News", "Elsewhere: /c/the-weir-2/", None, ["mariana@example.org"]),
])
"""


def files_with(site, *needles):
    files = (path for path in site.data.rglob("*") if path.is_file() and "static" not in path.parts)
    return {
        path.relative_to(site.data).parts[0].partition("-")[0]
        for path in files
        if any(needle.encode() in path.read_bytes().lower() for needle in needles)
    }


def test_no_file_keeps_a_deleted_account_or_a_purged_campaign(site, scene):
    served = site.serve(CANDIL_WORKERS="2")
    site.shell(WRITE)
    reset = served.visitor().get("/accounts/password/reset/")
    reset.press("Send reset link", {"email": "ana@example.org"})
    ana = served.sign_in("ana@example.org").visitor
    change = {"email": "zq@mail.example", "again": "zq@mail.example"}
    asked = ana.get("/accounts/email/").press("Change email address", change)
    asked.press("Confirm", {"password": "a long password"})
    traces = ("uintanilla", "to: ana@", "zq@mail")
    assert files_with(site, *traces) == {"candil.sqlite3", "mail"}

    assert (
        "has been deleted"
        in ana.get("/account/delete/").press("Delete my account permanently").text
    )
    assert files_with(site, *traces) == set()
    assert files_with(site, "wheel") == {"candil.sqlite3", "mail"}

    assert site.candil("purge", "the-weir", "--yes").returncode == 0
    assert files_with(site, "wheel") == set()
    assert files_with(site, "elsewhere: /c/") == {"mail"}
