"""GPT3Mix's prompts, and the checks on what comes back."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from variata.engine.guards import EMAILS, PLACEHOLDERS, URLS, VULGAR
from variata.errors import VariataError
from variata.models.chat import LanguageModel, Turns, bare
from variata.transforms.blocked import is_guarded


class Prompt(NamedTuple):
    shown: dict[int, str]  # Rows in the order shown, with their labels.
    anchor: int
    seed: int


class Made(NamedTuple):
    source: int  # A row of the prompt that has the new row's label.
    text: str
    shares: dict[str, float]
    soft: bool


def _line(text: str) -> str:
    return " ".join(text.split())


class Mixer:
    """`names` gives the words for each label; `texts` are all original rows."""

    def __init__(
        self,
        model: LanguageModel,
        names: Mapping[str, str],
        text_type: str,
        label_type: str,
        texts: Sequence[str],
    ) -> None:
        self.model, self.texts = model, texts
        self.text_type, self.label_type = text_type, label_type
        self.names = {label: _line(str(name).replace("_", " ")) for label, name in names.items()}
        self.labels = {bare(name): label for label, name in self.names.items()}
        if len(self.labels) < len(names) or not all(re.search(r"[^\W\d]", n) for n in self.labels):
            raise VariataError(
                "the model needs other words for each label: give --label-name LABEL=WORDS "
                "(label_names= in Python)"
            )
        self.dropped: Counter[str] = Counter()
        self._known = set(map(bare, texts))
        self._item = re.compile(
            rf"(?:{re.escape(text_type)}: *)?(.+) \({re.escape(label_type)}: *(.+)\)\.?", re.I
        )

    def mix(self, prompts: Sequence[Prompt], temperature: float) -> list[Made]:
        """Have a row written for each prompt, then have the model weigh its labels."""
        longest = [
            max(len(self.texts[n].encode(errors="replace")) for n in p.shown) for p in prompts
        ]
        chats, seeds = list(map(self._writing, prompts)), [prompt.seed for prompt in prompts]
        replies = self.model.write(chats, seeds, temperature, [32 + n // 2 for n in longest])
        read = map(self._read, prompts, replies)
        drafts = [(prompt, *item) for prompt, item in zip(prompts, read, strict=True) if item]
        chats = [self._labelling(prompt, text) for prompt, text, _ in drafts]
        answers = [[self.names[label] for label in _offered(prompt)] for prompt, _, _ in drafts]
        made = []
        for (prompt, text, label), weights in zip(
            drafts, self.model.weigh(chats, answers), strict=True
        ):
            shares = dict(zip(_offered(prompt), weights.shares, strict=True)) if weights else {}
            if weights and shares[label] == max(shares.values()):
                source = next(n for n in (prompt.anchor, *prompt.shown) if prompt.shown[n] == label)
                made.append(Made(source, text, shares, weights.soft))
            else:
                self.dropped["the model did not confirm its label"] += 1
        return made

    def _choices(self, prompt: Prompt) -> str:
        return " or ".join(f"'{self.names[label]}'" for label in _offered(prompt))

    def _writing(self, prompt: Prompt) -> Turns:
        turns = [
            f"Each item in a list is a {self.text_type} and its {self.label_type}, which is "
            f"{self._choices(prompt)}. Write one item."
        ]
        for row, label in prompt.shown.items():
            item = f"{_line(self.texts[row])} ({self.label_type}: {self.names[label]})"
            turns += [item, "Write one new item, in the same form."]
        return turns

    def _labelling(self, prompt: Prompt, text: str) -> Turns:
        def question(asked: str) -> str:
            return f"{_line(asked)}\nIs its {self.label_type} {self._choices(prompt)}?"

        shown = [(question(self.texts[n]), self.names[label]) for n, label in prompt.shown.items()]
        turns = [*(turn for pair in shown for turn in pair), question(text)]
        turns[0] = (
            f"Answer for each {self.text_type} with the {self.label_type} alone.\n\n{turns[0]}"
        )
        return turns

    def _read(self, prompt: Prompt, reply: str | None) -> tuple[str, str] | None:
        """The text and label in a reply, if it is usable."""
        match = self._item.fullmatch((reply or "").strip())
        text, label = (match[1].strip(), self.labels.get(bare(match[2]))) if match else ("", None)
        if not reply:
            fault = "no complete reply"
        elif label not in prompt.shown.values():
            fault = "not a text with one of the labels"
        else:
            fault = self._fault(text, " ".join(self.texts[row] for row in prompt.shown))
        if fault or label is None:
            self.dropped[fault] += 1
            return None
        self._known.add(bare(text))
        return text, label

    def _fault(self, text: str, shown: str) -> str:
        odd = any(c in ":*`\ufffd" or not c.isprintable() for c in set(text) - set(shown))
        two = f"({self.label_type}:".lower() in text.lower()
        # A spreadsheet would run a cell that starts with one of these.
        if not bare(text) or odd or two or text[0] in "=+-@":
            return "not plain text"
        if bare(text) in self._known:
            return "repeats a row"
        for guard in (VULGAR, PLACEHOLDERS, URLS | EMAILS):
            new, old = is_guarded([text, shown], guard)
            if new and not old:
                return "added guarded text"
        return ""


def _offered(prompt: Prompt) -> list[str]:
    return sorted(set(prompt.shown.values()))
