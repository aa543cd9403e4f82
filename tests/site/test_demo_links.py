ROLES = {"gm": "GM", "player": "Player", "spectator": "Spectator"}


def links(served):
    return [line.split() for line in served.lines if "/demo/" in line]


def test_the_demo_prints_a_link_for_each_role_that_works_only_in_the_demo(site):
    site.migrate()
    with site.serving("--demo", CANDIL_URL="https://rpg.test") as served:
        assert {role for role, _link in links(served)} == set(ROLES)
        for role, link in links(served):
            assert ROLES[role] in served.visitor().get(link).texts(".tag")
            assert served.visitor().get(link[:-2] + "/").status == 404
        paths = [link.removeprefix(served.address) for _role, link in links(served)]
    with site.serving("--demo") as again:
        assert [link.removeprefix(again.address) for _role, link in links(again)] == paths
    with site.serving() as real:
        assert {real.visitor().get(path).status for path in paths} == {404}
