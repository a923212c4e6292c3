from hypothesis import given, settings
from hypothesis import strategies as st

from lexweave.statutes.importing.spreading import GAP, spread


@settings(derandomize=True)
@given(st.lists(st.none() | st.integers(1, 40) | st.integers(1, 5 * GAP)))
def test_the_numbers_rise(old):
    new = spread(old)
    assert len(new) == len(old)
    assert new == sorted(set(new))
    assert all(number > 0 for number in new)


def test_an_insertion_or_a_move_changes_no_other_number():
    old = spread([None] * 100)
    assert spread([*old[:50], *[None] * 20_000, *old[50:]])[-50:] == old[50:]
    assert spread([old[-1], *old[:-1]])[1:] == old[:-1]


def test_insertions_at_one_place_renumber_few_neighbours():
    numbers, changed = spread([None] * 1000), 0
    for _ in range(500):
        old = [*numbers[:500], None, *numbers[500:]]
        numbers = spread(old)
        changed += sum(before not in (None, after) for before, after in zip(old, numbers, strict=True))
    assert changed < 500 * 20
