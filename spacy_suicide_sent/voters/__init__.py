"""The classifiers that vote on labels, each with its trainer beside it. `base.py` says how to add one."""
