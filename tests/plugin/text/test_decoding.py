import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.text.decoding import decoded_lines, is_damaged, read_text


class Trickle(io.BytesIO):
    """Gives its bytes a few at a time, as a pipe may."""

    def read1(self, size):
        return self.read(3)


@given(st.text("aé😢\r\n\u2028"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_lines_come_whole_however_the_bytes_arrive(text, encoding):
    assert list(decoded_lines(Trickle(text.encode(encoding)), "a")) == list(io.StringIO(text, newline=""))


def test_a_bad_byte_damages_only_its_own_line():
    lines = list(decoded_lines(io.BytesIO("don’t\n".encode() + b"cut \xe2\x80\n" + "can’t".encode()), "a"))
    assert list(map(is_damaged, lines)) == [False, True, False] and lines[::2] == ["don’t\n", "can’t"]


def test_a_whole_file_or_the_line_that_is_wrong():
    Path("a.dic").write_bytes("one\r\ncafé\r".encode("cp1252"))
    assert read_text(Path("a.dic"), "windows-1252") == "one\ncafé\n"
    with pytest.raises(InputError, match=r"a\.dic:2: not UTF-8"):
        read_text(Path("a.dic"))
    with pytest.raises(InputError, match="not an encoding"):
        read_text(Path("a.dic"), "zip")
