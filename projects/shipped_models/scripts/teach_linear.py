"""Lets the network label text for the linear voter, which learns more from much rough text than from little."""

from common import Step

# How much a sentence of each source counts.
TAUGHT_WEIGHTS = {"cssrs": 1, "offmychest": 1, "empathetic": 0.5, "goemotions": 0.5}

if __name__ == "__main__":
    step = Step.from_arguments()
    for source in TAUGHT_WEIGHTS:
        step.teach(source, "network")
