"""Say plainly when the tools that build a wheel are missing, and make the folder that `spacy package` expects."""

import sys
from pathlib import Path

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.extras import require

try:
    require("package", "build", "setuptools")
except InputError as error:
    sys.exit(f"error: cannot build a wheel; {error}")
Path("work/package").mkdir(parents=True, exist_ok=True)
