"""Build the character table, src/variata/engine/chars.npz, from the `regex` package.

The table is bundled so that results do not depend on the Unicode version of the user's Python.
"""

import numpy as np
import regex

from variata.engine import chars

EVERYTHING = "".join(map(chr, range(0x110000)))
UNSPACED_SCRIPTS = ("Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan")
# No-break spaces bind their neighbours, so they are not gaps.
SPACE = r"[[\s\0]--[\xa0\u2007\u202f]]"
# Thai and Lao write some vowels as letters before or after their consonant.
VOWELS_BEFORE, VOWELS_AFTER = "เแโใไເແໂໃໄ", "ะาๅະາ"
EXTEND = (
    r"[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}\p{GCB=V}\p{GCB=T}\p{M}" + VOWELS_AFTER + "]"
)

CLASSES = {
    chars.LETTER: r"[[\p{L}\p{GCB=Prepend}]--\p{Extended_Pictographic}--" + EXTEND + "]",
    chars.DIGIT: r"[\p{N}〇一二三四五六七八九十百千万萬亿億两]",
    chars.EXTEND: EXTEND,
    chars.SPACE: SPACE,
    chars.VISIBLE: f"[^{SPACE}]",
    chars.JOINER: r"['’\-\u2010\u2011\xad]",
    chars.GLUE: r"[\p{GCB=Prepend}\p{GCB=L}\p{GCB=ZWJ}\p{InCB=Linker}" + VOWELS_BEFORE + "]",
    chars.UNSPACED: "["
    + "".join(rf"\p{{{script}}}" for script in UNSPACED_SCRIPTS)
    + r"ー\u3001-\u303f！（），：；？]",
    chars.UPPER: r"\p{Lu}",
    chars.LOWER: r"\p{Ll}",
    chars.SIGN: r"[@#<\[{/%$&_]",
    chars.DOT: r"\.",
}


def main() -> None:
    table = np.zeros(len(EVERYTHING), np.int32)
    for flag, pattern in CLASSES.items():
        for run in regex.finditer(f"(?V1){pattern}+", EVERYTHING):
            table[run.start() : run.end()] |= flag
    for code in np.flatnonzero(table & (chars.UPPER | chars.LOWER)).tolist():
        other = chr(code).swapcase()
        if len(other) == 1:
            table[code] |= (ord(other) - code) << chars.CASE_SHIFT
    firsts = np.flatnonzero(np.diff(table, prepend=-1))
    lengths = np.diff(firsts, append=len(table)).astype(np.int32)
    np.savez_compressed(chars.TABLE_FILE, values=table[firsts], lengths=lengths)


if __name__ == "__main__":
    main()
