"""Model-written tables of letters: alphabets, look-alikes and accents."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache

Choices = Mapping[str, Mapping[str, float]]


def _span(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


# For each script, the ranges of its letters and the everyday ones to draw from. Letters that only
# some of a script's languages use are not drawn.
_SCRIPTS = (
    ("az\xdf\u024f\u1e00\u1eff", _span("a", "z")),
    ("\u0390\u03ce\u1f00\u1fff", "αβγδεζηθικλμνξοπρστυφχψω"),
    ("\u0430\u052f", "абвгдежзиклмнопрстуфхцчш"),
    ("\u0561\u0586", _span("\u0561", "\u0586")),
    ("\u05d0\u05ea", "אבגדהוזחטיכלמנסעפצקרשת"),
    ("\u0621\u064a\u0671\u06d3", "ابتثجحخدذرزسشصضطظعغفقلمنو"),
    ("\u0904\u0939", "कखगघचछजझटठडढणतथदधनपफबभमयरलवशसह"),
    ("\u0985\u09b9", "কখগঘচছজঝটঠডঢণতথদধনপফবভমযলশষসহ"),
    ("\u0b85\u0bb9", "கஙசஞடணதநபமயரலவழளறன"),
    ("\u0c05\u0c39", "కఖగఘచఛజటడణతథదధనపబభమయరలవశషసహ"),
    ("\u0e01\u0e2e\u0e40\u0e44", "กขคงจฉชซญดตถทธนบปผฝพฟภมยรลวศษสหอฮ"),
    ("\u10d0\u10f0", _span("\u10d0", "\u10f0")),
    (
        "\u3041\u3096",
        "あいうえおかきくけこさしすせそたちつてとなにのはひふへほまみむめもやゆよらりるれ"
        "ろわをん",
    ),
    (
        "\u30a1\u30fa",
        "アイウエオカキクケコサシスセソタチツテトナニネノハヒフヘホマミムメモヤユヨラリル"
        "レロワン",
    ),
    (
        "\u4e00\u9fff",
        "的是了在人有我他中大上子地出道也年得就那要下以生自着去之家可里小心多天能好都然日"
        "起成事只作想看文手用主行方前所本面公同已老分外但身高",
    ),
    (
        "\uac00\ud7a3",
        "이다는의에을하가고지로기서사은도를대자리수어시한인나아있정일그해들적부게상전구보"
        "주제",
    ),
)  # fmt: skip

# Each group of shapes is misread as the others; a>b only one way.
_OCR = """
rn,m cl,d vv,w VV,W li,h ri,n ii,u nn,m l,1,I i,l i,j l,t f,t O,0,D O,Q o,0 o,a o,c c,e e,o a,e
h,b h,n u,v u,n v,y g,q g,9 s,5 S,5 B,8 B,R Z,2 z,2 G,6 G,C b,6 E,F P,R P,F T,7 I,T U,V M,N H,N
K,X ä>a ä,à ö>o ö,ô ü>u ü>ii ß>B é,è é>e ê,é à,á à>a á>a ñ>n ç>c í>i ó>o
и,н й>и н,п п,л ш,щ ц,щ ь,ъ ь,б е,с ё>е о,с з,э г,т д,л О>0 З>3 б>6 Ш,Щ И,Н В>8
ο,σ α,ο ν,υ ε,ξ ζ,ξ η,π γ,ν ί>ι Ο,Θ Λ,Α Δ,Α
"""
# Each group looks the same in most typefaces: Latin, then Cyrillic or Greek.
_HOMOGLYPHS = """
a,а c,с e,е i,і j,ј o,о,ο p,р s,ѕ x,х y,у h,һ d,ԁ q,ԛ w,ԝ v,ν ë,ё ï,ї
A,А,Α B,В,Β C,С E,Е,Ε H,Н,Η I,І,Ι J,Ј K,К,Κ M,М,Μ N,Ν O,О,Ο P,Р,Ρ S,Ѕ T,Т,Τ X,Х,Χ Y,Υ Z,Ζ
Г,Γ П,Π Ф,Φ к,κ
"""
_LEET = "a,4,@ b,8 e,3 g,9 i,1,! l,1 o,0 s,5,$ t,7 z,2"
# Zero-width space, word joiner and soft hyphen. None of them changes how its neighbours are drawn.
INVISIBLE = "\u200b\u2060\xad"


def _groups(table: str) -> Iterator[list[str]]:
    return (re.split("[,>]", group) for group in table.split())


def _confusions(table: str) -> Choices:
    choices: dict[str, dict[str, float]] = {}
    for written, group in zip(table.split(), _groups(table), strict=True):
        for old in group[:1] if ">" in written else group:
            choices.setdefault(old, {}).update({new: 1.0 for new in group if new != old})
    return choices


def ocr_confusions() -> Choices:
    return _confusions(_OCR)


def homoglyphs() -> Choices:
    return _confusions(_HOMOGLYPHS)


def leet() -> Choices:
    return {
        old: dict.fromkeys(signs, 1.0)
        for letter, *signs in _groups(_LEET)
        for old in (letter, letter.upper())
    }


@cache
def alphabets() -> Choices:
    """For each letter, the everyday letters of its script, in its case."""
    choices = {}
    for ranges, everyday in _SCRIPTS:
        small, capital = dict.fromkeys(everyday, 1.0), dict.fromkeys(everyday.upper(), 1.0)
        for letter in "".join(map(_span, ranges[::2], ranges[1::2])):
            if letter.isalpha():
                choices[letter] = capital if letter.isupper() else small
                if letter.islower() and len(upper := letter.upper()) == 1:
                    choices[upper] = capital
    return choices


@cache
def unaccented() -> Mapping[str, str]:
    """Each letter that may lose its marks with its bare form, and "" for each such mark.

    Marks that make another letter, as in Cyrillic й, Japanese が or Indic vowels, are not listed.
    """
    bare = dict(zip("øØłŁđĐħĦёЁеЕ", "oOlLdDhHеЕеЕ", strict=True))
    for letter in _span("A", "\u024f") + _span("\u0386", "\u03ce") + _span("\u1e00", "\u1fff"):
        if letter.isalpha():
            base = unicodedata.normalize("NFD", letter)[0]
            bare.setdefault(letter, bare.get(base, base))
    bare |= {letter: letter for letter in _span("\u05d0", "\u05ea") + _span("\u0621", "\u064a")}
    marks = _span("\u0300", "\u036f") + _span("\u05b0", "\u05bd") + _span("\u064b", "\u0652")
    return bare | dict.fromkeys(marks + "\u05c1\u05c2", "")
