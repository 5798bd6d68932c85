"""A word's pieces and their stems, so that "pT2N0" holds "T2" and "smoker" finds "smoking"."""

import re
import threading
from functools import lru_cache

import Stemmer

from modeling.text.folding import fold

FUNCTION_WORDS = frozenset(
    """a about after all also an and any are as at be been before being both but by can could did do does
    during each either ever for from had has have he her here his how i if in into is it its may of on
    one or other our s she should since so some such than that the their them there these they this those to
    was we were what when where whether which while who whom whose why will with within would you""".split()  # noqa: SIM905
)

_PIECE = re.compile(
    r"\d+|^(?:I{2,3}|IV)(?=[A-Ca-c]\d?$)|^[a-z]{1,3}(?=[A-Z])|^[Nn]on(?=[a-z]{4})|^NON(?=[A-Z]{4})|[a-z](?=[A-Z])|[^\W\d_]+"
)
# What Snowball leaves of Greek and Latin endings: metastasis and metastatic, nodule and nodular.
_ENDING = re.compile(r"(?<=\w{4})(?:atori|[ao]si|[ao]s|[ao]t|e?al|ar|ic|er|us|um|[aei])$")
_BRITISH = re.compile(r"(?<=h)a(?=em)|a(?=emi|esth|edi)|^o(?=e[ds])|(?<=\w{3}o)u(?=rs?$)|(?<=rh)o(?=ea)")
_CODE = re.compile(r"[a-z]{1,2}[A-Z]|[A-Z]\d")
# OCR and typists put letters for the digits of a code.
_MISREAD_ZERO, _MISREAD_ONE = (re.compile(rf"(?<=[A-Z])[{like}](?![a-z]{{2}}|\d)") for like in ("Oo", "Il"))
_REVERSES = re.compile(r"hyp|anti|non|pseudo|contra")
_IRREGULAR = {"testis": "testis", "testes": "testis", "former": "former", "formerly": "former"}
_stemmers = threading.local()


@lru_cache(2**17)
def pieces(word: str) -> tuple[str, ...]:
    """A word's runs of letters and of digits, in their own case. A prefix "non" is a piece too."""
    if _CODE.match(word):
        word = _MISREAD_ONE.sub("1", _MISREAD_ZERO.sub("0", word))
    return tuple(_PIECE.findall(word)) or (word,)


@lru_cache(2**17)
def stem(piece: str) -> str:
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english", 0)
    plain = _BRITISH.sub("", fold(piece[:40]))
    if plain in _IRREGULAR:
        return _IRREGULAR[plain]
    return _ENDING.sub("", _stemmers.english.stemWord(plain)) if len(plain) > 3 else plain


def heads(piece: str) -> list[str]:
    """The stems that it may be a compound of, as "adenocarcinoma" is a carcinoma."""
    whole = stem(piece)
    return [] if _REVERSES.match(whole) else [whole[start:] for start in range(4, min(len(whole) - 4, 14))]
