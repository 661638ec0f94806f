"""Build the bundled stopwords of languages other than English from the package stopwordsiso."""

import json
import lzma

import stopwordsiso

from variata.lexicons.bundled import DATA

if __name__ == "__main__":
    lists = {
        lang: sorted({word.strip().lower() for word in stopwordsiso.stopwords(lang)} - {""})
        for lang in sorted(stopwordsiso.langs() - {"en"})
    }
    text = json.dumps(lists, ensure_ascii=False)
    (DATA / "stopwords.json.xz").write_bytes(lzma.compress(text.encode()))
