"""The spaCy project template. Installed as spacy_suicide_sent.template."""
