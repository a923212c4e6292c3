import math
from collections import Counter
from itertools import combinations

import pytest
from django.core.exceptions import PermissionDenied

from lexweave.accounts.users import user_for_import
from lexweave.surveys.coding.assignments import assigned, deal_jurisdictions, may_see_proposals, set_assignments
from lexweave.surveys.coding.dealing import deal
from tests.surveys.coding.conftest import code, coded


@pytest.mark.parametrize("percent", [0, 20, 50, 100])
@pytest.mark.parametrize(("places", "coders"), [(51, 2), (51, 5), (50, 8), (7, 3), (3, 6)])
def test_a_deal_is_even_over_coders_and_pairs(places, coders, percent):
    dealt = deal(range(places), range(coders), percent, 1, {})
    twice = math.ceil(places * percent / 100)
    assert sorted(map(len, dealt.values())) == [1] * (places - twice) + [2] * twice
    loads = [sum(coder in team for team in dealt.values()) for coder in range(coders)]
    pairs = Counter(tuple(sorted(team)) for team in dealt.values())
    meetings = [pairs[pair] for pair in combinations(range(coders), 2)]
    assert max(loads) - min(loads) <= 1
    assert max(meetings) - min(meetings) <= 1


def test_the_seed_decides_the_deal():
    first, again, other = (deal(range(20), range(4), 30, seed, {}) for seed in (1, 1, 2))
    assert first == again != other


def test_dealing_again_leaves_begun_work_with_its_coder(study, pair):
    kim, lee = pair
    code(kim, "Yes")
    for seed in range(4):
        deal_jurisdictions(study, [kim, lee, user_for_import("max")], 0, seed)
        assert "east" in [jurisdiction.key for jurisdiction in assigned(kim, study)]
        assert study.assignments.count() == 4


def test_a_coder_who_loses_an_assignment_keeps_their_codings_and_adds_none(study, pair):
    code(pair[0], "Yes")
    set_assignments(study, [])
    with pytest.raises(PermissionDenied):
        code(pair[0], "No")
    assert coded(pair[0]).coding.answer == ["Yes"]


def test_a_supervisor_deals_and_adjusts_on_the_page_and_a_stale_tab_changes_nothing(study, analyst, annotator):
    url = f"/surveys/{study.pk}/coders/"
    form = {"coders": [annotator.user.pk], "percent_twice": 50, "seed": 0, "hide_proposals": "on"}
    assert "takes at least two coders" in analyst.post(url, form).text
    assert analyst.post(url, form | {"coders": [annotator.user.pk, analyst.user.pk]}).status_code == 302
    assert study.assignments.count() == 6
    assert not may_see_proposals(annotator.user, study)
    seen = analyst.get(url).context["form"].initial["seen"]
    by_hand = {"seen": seen, "assigned": f"{study.selection.jurisdictions[0].pk}-{annotator.user.pk}"}
    assert analyst.post(f"{url}by-hand/", by_hand).status_code == 302
    assert analyst.post(f"{url}by-hand/", {"seen": seen}).status_code == 409
    assert [jurisdiction.key for jurisdiction in assigned(annotator.user, study)] == ["east"]
    assert may_see_proposals(annotator.user, study)


def test_a_coder_finds_their_work_and_a_ruled_out_question_is_not_part_of_it(study, analyst, annotator):
    assert "/coding/" not in annotator.get("/").text
    body = {"assignments": [{"jurisdiction": "east", "coder": "ann"}]}
    assert analyst.api("put", f"surveys/{study.pk}/assignments/", body).status_code == 200
    assert "fees: 0 of 3 questions coded" in annotator.get("/").text
    code(annotator.user, "No")
    assert "1 / 2" in annotator.get("/coding/").text
    (listed,) = annotator.api("get", "coding/").json()["results"]
    assert (listed["jurisdiction"], listed["coded"], listed["questions"]) == ("east", 1, 2)


def test_the_command_and_the_api_deal_alike(study, pair, analyst, cli):
    rows = cli("coding", "assign", "fees", "--coder", "lee", "--coder", "kim", "--twice", 25, "--seed", 3)
    body = {"coders": ["kim", "lee"], "percent_twice": 25, "seed": 3}
    assert analyst.api("post", f"surveys/{study.pk}/assignments/", body).json()["assignments"] == rows
    assert len(rows) == 5
