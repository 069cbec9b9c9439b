import bz2
import gzip
import lzma
from pathlib import Path

import pytest

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.words.vectors import load_vectors

VECTORS = "3 2\nGood 1 0\n.\u00a0. 5 5\ncafe\u0301 0 -1 \n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cc.en.300.vec.gz", gzip.compress(VECTORS.encode())),
        ("glove.txt.bz2", bz2.compress(VECTORS.encode())),
        ("a.vec.xz", lzma.compress(VECTORS.encode())),
        ("a.txt", f"\n{VECTORS}".replace("\n", "\r\n").encode("utf-16")),
    ],
    ids=["gzip", "bzip2", "xz", "utf-16"],
)
def test_files_as_they_are_published_and_saved(name, content):
    Path(name).write_bytes(content)
    vectors = load_vectors(name, {"good", "café"})
    assert (vectors.words, vectors.matrix.tolist()) == (["café", "good"], [[0, -1], [1, 0]])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.vec.gz", gzip.compress(VECTORS.encode())[:-12], "cut short"),
        ("a.vec", "good 1 0\ncafé 0 1".encode("latin-1"), "a.vec:2: not UTF-8"),
    ],
    ids=["cut", "latin-1"],
)
def test_bad_files_are_named(name, content, message):
    Path(name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_vectors(name, {"good"})


@pytest.mark.extras
def test_a_compressed_binary_file():
    Path("a.bin.gz").write_bytes(gzip.compress(b"1 1\ngood \x00\x00\x80\x3f"))
    assert load_vectors("a.bin.gz", {"good"}).matrix.tolist() == [[1]]
