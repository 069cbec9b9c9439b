"""Writes GoEmotions as corpora of nine of our labels."""

from common import Step

from corpus_tools import write_corpus

if __name__ == "__main__":
    step = Step.from_arguments()
    for part in ("train", "test"):
        write_corpus(step.sources.goemotions(part), step.work / f"goemotions-{part}.jsonl")
