import bz2
import gzip
import lzma
import sys
from importlib import import_module
from pathlib import Path

import docx
import pandas as pd
import pytest
from conftest import run
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from corpus_tools import read_corpus
from spacy_suicide_sent.errors import InputError

zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
LINES = b'{"body": "I miss her."}\n' * 3
PICTURE = b"BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"


def test_a_word_document_as_it_reads_with_changes_accepted():
    document = docx.Document()
    paragraph = document.add_paragraph("I love ")._p
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>it</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>you.</w:t></w:r></w:ins>"))
    document.add_table(1, 1).cell(0, 0).text = "Thank you."
    document.add_paragraph("Bye.\nAnn")
    document.add_paragraph().add_run("Coder: unsure").font.hidden = True
    document.styles["Quote"].font.hidden = True
    document.add_paragraph("Coder: sure", "Quote")
    document.sections[0].header.paragraphs[0].text = "Case 7"
    document.save("a.docx")
    warnings = []
    [record] = read_corpus("a.docx", warn=warnings.append)
    assert record.fields == {"id": "a", "text": "I love you.\n\nThank you.\n\nBye.\nAnn"}
    assert "header" in warnings[0]


def pdf(*pages):
    def names(**values):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

    writer = PdfWriter()
    for content in pages:
        page, stream = writer.add_blank_page(200, 200), DecodedStreamObject()
        font = names(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
        page[NameObject("/Resources")] = names(Font=names(F=font))
        stream.set_data(content)
        page.replace_contents(stream)
    writer.write("a.pdf")
    return "a.pdf"


def test_a_pdf_with_text_and_a_scanned_one():
    pages = [b"BT /F 12 Tf 9 99 Td (%s) Tj ET" % text for text in (b"I love you.", b"Bye.")]
    assert read_corpus(pdf(*pages))[0].text == "I love you.\nBye."
    assert read_corpus(pdf(b"q 30 0 0 30 0 0 cm %s Q %s" % (PICTURE, pages[0])))[0].text == "I love you."
    for scanned in ([b""], [pages[0], PICTURE], [b"q 190 0 0 190 0 0 cm %s Q %s" % (PICTURE, pages[1])]):
        with pytest.raises(InputError, match="scanned"):
            read_corpus(pdf(*scanned))


@pytest.mark.parametrize(("ending", "library"), [("gz", gzip), ("bz2", bz2), ("xz", lzma), ("zst", zstd)])
def test_compressed_files_whole_and_cut_short(ending, library):
    Path(f"a.jsonl.{ending}").write_bytes(library.compress(LINES) * 2)
    assert len(read_corpus(f"a.jsonl.{ending}")) == 6
    Path(f"a.jsonl.{ending}").write_bytes(library.compress(LINES)[:-5])
    with pytest.raises(InputError, match="cut short"):
        read_corpus(f"a.jsonl.{ending}")


def test_an_archive_as_reddits_are_made_and_named():
    with zstd.open("RC_2020-01.zst", "wb", options={zstd.CompressionParameter.window_log: 28}) as file:
        file.write(LINES)
    assert [record.text for record in read_corpus("RC_2020-01.zst")] == ["I miss her."] * 3


def test_a_zip_of_one_file_and_no_compressed_output():
    pd.DataFrame({"text": ["Hi."]}).to_csv("a.csv.zip", index=False)
    assert read_corpus("a.csv.zip")[0].fields == {"id": "a-1", "text": "Hi."}
    assert "end the name" in run("convert", "a.csv.zip", "-o", "out.csv.gz", status=1).stderr


@pytest.mark.parametrize(
    ("piped", "options"), [("Hi.", []), ('\ufeff\n{"text": "Hi."}', []), ("text\nHi.", ["--from", "csv"])]
)
def test_a_pipe(piped, options):
    assert '"text":"Hi."' in run("convert", *options, stdin=piped).stdout
