import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lpami import InputError
from lpami.runtime.text_files import decode_text


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
@example("\u22122.5,x", "utf-8")
@example("charset=cp1252 é", "utf-8")
def test_unicode_is_never_taken_for_windows_1252(cell, encoding):
    text = f"time,label\n2024-01-01 10:00,{cell}\n"
    assert decode_text(text.encode(encoding))[0] == text


@given(st.text("éüñ€", min_size=1, max_size=1), st.text("ab ,"))
def test_windows_1252_is_read(letter, rest):
    text = f"time,label\n2024-01-01 10:00,caf{letter}{rest}\n"
    assert decode_text(text.encode("cp1252")) == (text, "cp1252")


@pytest.mark.parametrize(
    "cells",
    [
        "Bäckerei,Straße",
        "théâtre,Noël,cœur",
        "açúcar,avó",
        "año,jardín",
        "smørrebrød",
        "Università,Caffè",
        "Lunedì",
        "à la maison",
        "£",
        "Tom\u2019s,12 €,30°",
    ],
)
def test_a_few_western_words_among_many_rows_are_windows_1252(cells):
    text = "time,label\n" + "2024-01-01 10:00,office\n" * 500 + f"2024-01-02 10:00,{cells}\n"
    assert decode_text(text.encode("cp1252"))[0] == text


def test_enough_text_settles_another_code_page():
    text = "работа,магазин продуктов,прогулка в парке,дорога домой,спортивный зал\n"
    assert decode_text(text.encode("cp1251")) == (text, "cp1251")


def test_a_file_in_two_encodings_is_refused():
    with pytest.raises(InputError, match="UTF-8"):
        decode_text("Büro\nKüche\n".encode() + "Bäckerei,Frühstück,Straße\n".encode("cp1252"))
