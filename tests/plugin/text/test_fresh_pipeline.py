from spacy_suicide_sent.text.fresh_pipeline import FreshPipeline


def test_a_pipeline_is_kept_until_its_vocab_is_large():
    pipelines = FreshPipeline(most_words=2000)
    first = pipelines.for_batch()
    assert pipelines.for_batch() is first
    first(" ".join(f"word{number}" for number in range(2000)))
    assert "word7" not in pipelines.for_batch().vocab
