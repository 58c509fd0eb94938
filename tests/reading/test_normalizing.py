from hypothesis import given, settings
from hypothesis import strategies as st

from derivations.reading.normalizing import normalized, offsets_in

# Accents that compose, reorder or stand alone, kana, Hangul in parts, and letters that NFC replaces or splits.
LETTERS = "ae= \r\n\u0301\u0323\u0338か\u3099\u1112\u1161\u11ab\u212b\u0958\u0f73\u09c7\u09be😀\ufeff"


@settings(max_examples=300)
@given(st.text(LETTERS, max_size=12), st.text(LETTERS, max_size=3), st.sampled_from("$×"))
def test_a_sign_is_found_again_whatever_stands_around_it(before, after, sign):
    saved = before + sign + after
    assert offsets_in(saved).original(normalized(saved).index(sign)) == len(before)
    assert offsets_in(saved).original(len(normalized(saved))) == len(saved)
