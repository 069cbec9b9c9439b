from hypothesis import given
from hypothesis import strategies as st

from corpus_tools.annotation.batches import batches
from corpus_tools.corpus.records import Record


@given(st.lists(st.sampled_from([0, 10, 30_000, 79_900, 200_000]), max_size=12))
def test_batches_keep_the_order_whatever_the_sizes(sizes):
    records = [Record({"text": "a" * size}, str(number)) for number, size in enumerate(sizes)]
    found = list(batches(records))
    assert [record.place for batch in found for record in batch] == [record.place for record in records]
    assert all(len(batch) == 1 or 0 < sum(len(record.text) + 1 for record in batch) <= 80_000 for batch in found)
