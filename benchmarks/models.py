"""Model-backed steps: speed beside nlpaug, and how often they flip SST-2's labels."""

import random
import time

import numpy as np
import torch
from common import arguments, print_header, print_row

from variata.models import MASKED_LM
from variata.models.batching import by_length, token_ids
from variata.transforms.contextual import InsertInContext, ReplaceInContext
from variata.transforms.llm import LlmRewrite
from variata.transforms.seq2seq import BackTranslate, Paraphrase

# No step or guard uses this model.
JUDGE = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
LLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
STEPS = {
    "replace": ReplaceInContext(),
    "insert": InsertInContext(),
    "replace-unguarded": ReplaceInContext(min_similarity=-1, allow=["antonyms"]),
    "back-translate": BackTranslate(),
    "paraphrase": Paraphrase(),
    "llm-rewrite": LlmRewrite(LLM),
}


def sst2(folder, split, rows):
    lines = (folder / f"classification/sst2/{split}.tsv").read_text(encoding="utf-8").splitlines()
    pairs = [line.split("\t") for line in lines[1:]]
    random.Random(0).shuffle(pairs)
    return [text for text, _ in pairs[:rows]], np.array([y == "positive" for _, y in pairs[:rows]])


def judge():
    """A function from texts to whether each is positive."""
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    from variata.models.loading import Loaded

    network = AutoModelForSequenceClassification.from_pretrained(JUDGE)
    model = Loaded(network, AutoTokenizer.from_pretrained(JUDGE), None)
    known = {}

    def positive(texts):
        new = sorted(set(texts) - set(known))
        with model.running():
            for group, inputs in by_length(model, token_ids(model, new)):
                guesses = network(**inputs).logits.argmax(1).tolist()
                known.update(zip((new[n] for n in group), map(bool, guesses), strict=True))
        return np.array([known[text] for text in texts])

    return positive


def flips(steps, texts, labels, positive):
    print_header(
        "Step", "Rows", "Changed %", "Originals wrong %", "Copies wrong %", "Rise, points",
        "Its standard error", "Rise among changed", "Right to wrong", "Wrong to right",
    )  # fmt: skip
    before = positive(texts) != labels
    for name, step in steps.items():
        outcome = step.run(texts, seed=0)
        after = positive(outcome.rows) != labels
        rise = 100.0 * after - 100.0 * before
        print_row(
            name, len(texts), 100 * outcome.changed.mean(), 100 * before.mean(), 100 * after.mean(),
            rise.mean(), rise.std() / len(texts) ** 0.5, rise[outcome.changed].mean(),
            int((rise > 0).sum()), int((rise < 0).sum()),
        )  # fmt: skip


def new_words(texts, results):
    """Words in a row that its source lacks, by nlpaug's own tokens, which split at hyphens."""
    from transformers import BasicTokenizer

    split = BasicTokenizer().tokenize
    return np.mean(
        [len(set(split(b)) - set(split(a))) for a, b in zip(texts, results, strict=True)]
    )


def timed(job, texts):
    job(texts[:8])  # Loads and compiles.
    start = time.process_time()
    results = job(texts[8:])
    return 1000 * (time.process_time() - start) / len(results), new_words(texts[8:], results)


def speed(texts):
    from nlpaug.augmenter.word import ContextualWordEmbsAug
    from transformers import PreTrainedTokenizerBase

    # nlpaug 1.1.11 calls a private method that Transformers 5 no longer has.
    PreTrainedTokenizerBase._convert_token_to_id = PreTrainedTokenizerBase.convert_tokens_to_ids
    print_header("Action", "Ours, ms a row", "New words", "nlpaug, ms", "New words", "Times faster")
    for action, step in (
        ("substitute", ReplaceInContext(rate=0.6)),
        ("insert", InsertInContext(rate=0.3)),
    ):
        # aug_p is set so that both bring about as many new words; nlpaug's default is 0.3.
        peer = ContextualWordEmbsAug(MASKED_LM, "bert", action=action, aug_p=0.1)
        ours, theirs = (
            timed(lambda rows, s=step: s(rows, seed=0), texts),
            timed(peer.augment, texts),
        )
        print_row(action, *ours, *theirs, theirs[0] / ours[0])


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--flips", nargs="+", choices=STEPS, help="measure these, and not speed")
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--rows", type=int, default=136)
    options = parser.parse_args()
    torch.set_num_threads(1)
    texts, labels = sst2(options.data, options.split, options.rows)
    if options.flips:
        flips({name: STEPS[name] for name in options.flips}, texts, labels, judge())
    else:
        speed(texts)
