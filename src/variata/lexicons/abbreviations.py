"""Words whose full stop ends no sentence: a model-written list."""

from functools import cache

from variata.engine.index import build_index
from variata.engine.jit import Array

_WORDS = """mr mrs ms dr prof st jr sr vs etc inc ltd co corp no nos fig vol pp approx dept gen gov
    sen rep rev lt col sgt capt mt ave jan feb aug sept oct nov dec bzw ca vgl nr hr fr usw ggf evtl
    inkl str mme mlle sra srta dra sig ул им см стр тыс руб"""


@cache
def abbreviations() -> Array:
    return build_index(dict.fromkeys(_WORDS.split(), 0))
