from importlib.util import find_spec

from .errors import InputError


def require(extra: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise InputError(f'this needs the "{extra}" extra: pip install "spacy-suicide-sent[{extra}]"')
