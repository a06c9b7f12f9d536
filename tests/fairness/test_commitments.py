from hashlib import sha256
from itertools import product

from pbp.fairness.commitments import commit, derive_salt, new_salt, new_secret, seat_context
from pbp.fairness.encoding import from_text


def test_a_commitment_can_be_recomputed_by_hand():
    by_hand = sha256("pbp-commit\nsalt\n17/Аня\nА2, Б3".encode()).hexdigest()
    assert commit("salt", seat_context(17, "Аня"), "А2, Б3") == by_hand


def test_no_text_can_be_moved_from_one_field_to_another():
    fields = list(product(["", "a", "\n", "a\n", "\na", "\\", "\\n", "n"], repeat=3))
    assert len({commit(*three) for three in fields}) == len(fields)


def test_a_commitment_outlives_the_wikis_composing_of_letters():
    assert commit("s", "1/и\u0306", "е\u0308") == commit("s", "1/й", "ё")


def test_seeds_and_salts_are_fresh_and_long():
    assert new_secret() != new_secret() and len(from_text(new_secret())) == 32
    assert new_salt() != new_salt() and len(from_text(new_salt())) == 16


def test_a_derived_salt_depends_on_the_seed_and_the_label_alone():
    salts = {derive_salt(seed, label) for seed, label in [*product("ab", "xy")] * 2}
    assert len(salts) == 4
    assert {len(from_text(salt)) for salt in salts} == {16}
