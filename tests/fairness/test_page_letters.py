from pbp.fairness import sealing
from pbp.fairness.commitments import commit
from pbp.fairness.sealing import new_key, public_key
from tests.fairness.copies import COPIES
from tests.fairness.player import letter, opened


def test_a_key_only_post_brings_letters_however_they_are_copied(player):
    posted = player.open().post_key()
    assert posted.text == ""
    for name, copy in COPIES.items():
        note = f"Ваши карты:\n<b>{name}</b> 🂡"
        assert player.read(copy(letter(posted.note, note, "hand: <i>"))) == note
    assert player.page.inner_text("#facts") == "hand: <i>"


def test_from_a_whole_talk_page_the_newest_own_letter_opens(player):
    order = player.open().seal("x")
    own, other = opened(order).note, public_key(new_key())
    posts = [letter(own, "old"), letter(own, "new " * 99), letter(other, "theirs"), order]
    page = "\n== Post ==\n".join([*posts, letter(own, "another game", context="18/Аня")])
    assert player.read(page) == "new " * 99
    assert player.page.inner_text("#read-status") == ""
    assert player.read(page + letter(own, "newest")[:-40]) == "new " * 99
    player.sees("#read-status", "you may have a newer one")


def test_each_reason_for_not_opening_is_told(player, monkeypatch):
    foreign = letter(public_key(new_key()), "x")
    assert "no key" in player.open().read(foreign)
    order = player.seal("x")
    own = opened(order).note
    assert "no sealed text" in player.read("hello")
    assert "cut short" in player.read(letter(own, "x").replace(" ", " a", 1))
    assert "a player's order" in player.read(order)
    assert "another player" in player.read(foreign)
    monkeypatch.setattr(sealing, "commit", lambda salt, seat, text: commit(salt, seat, "other"))
    assert "does not match" in player.read(letter(own, "x"))


def test_the_key_is_kept_and_can_be_carried_to_another_device(device):
    phone, laptop = device().open(), device(1280).open()
    own = opened(phone.seal("x")).note
    assert phone.open().read(letter(own, "kept")) == "kept"
    phone.unfold("#saving")
    saved = phone.page.inner_text("#own-key")
    assert public_key(saved) == own
    laptop.enter_key(saved[:-1])
    laptop.sees("#key-status", "cut short or mistyped")
    laptop.enter_key(saved.upper())
    laptop.sees("#key-status", "now uses that key")
    assert laptop.read(letter(own, "carried")) == "carried"
    assert laptop.post_key().note == own


def test_a_new_key_is_posted_and_old_letters_still_open(player):
    old = opened(player.open().seal("x")).note
    player.unfold("#renewing")
    player.page.click("#renew-key")
    new = opened(player.page.inner_text("#key-post .sealed")).note
    assert new != old
    assert player.page.locator("#order-post .sealed").count() == 0
    assert opened(player.open().seal("x")).note == new
    assert player.read(letter(old, "old")) == "old"


def test_a_browser_without_storage_seals_and_warns(player):
    player.page.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw Error() }})"
    )
    own = opened(player.open().seal("x")).note
    player.sees("#seal-status", "cannot keep your key")
    assert player.read(letter(own, "hello")) == "hello"
