"""Lets the encoder label text for the network to learn from."""

from common import Step

if __name__ == "__main__":
    Step.from_arguments().teach("offmychest", "encoder")
