"""English contractions, in the surroundings where both forms mean the same. Model-written."""

_NEGATED = "do does did is are was were has have had could should would must need"
_PERSONS = ("i", "you", "we", "they", "he", "she", "it")
_SINGULARS = ("he", "she", "it", "that", "there", "what", "who", "here", "where", "how")
_PARTICIPLES = "been got had seen done made tried heard taken gone lost never already just always"
_AFTER_WOULD = "like love rather prefer be have say want need go appreciate recommend"

# A contraction before one of these stays: "don't you" is no "do not you", and the 's of "it's
# taken" may be either verb.
BLOCKING = (
    *_PERSONS, "there", "that", "this", "taken", "made", "done", "gone", "said", "come", "become",
    "happened", "changed", "seen", "given", "never", "always", "already", "just",
)  # fmt: skip


def contractions() -> dict[str, str]:
    """Each full form with its contraction."""
    short = {f"{verb} not": f"{verb}n't" for verb in _NEGATED.split()}
    short |= {"cannot": "can't", "will not": "won't", "i am": "i'm"}
    short |= {f"{person} are": f"{person}'re" for person in ("you", "we", "they")}
    short |= {f"{word} is": f"{word}'s" for word in _SINGULARS}
    short |= {f"{person} will": f"{person}'ll" for person in _PERSONS}
    for after in _PARTICIPLES.split():
        short |= {f"{p} have {after}": f"{p}'ve {after}" for p in _PERSONS[:4]}
    for after in ("been", "got", "had"):
        short |= {f"{word} has {after}": f"{word}'s {after}" for word in _SINGULARS}
    for person in _PERSONS[:-1]:
        short |= {f"{person} would {a}": f"{person}'d {a}" for a in _AFTER_WOULD.split()}
        short |= {f"{person} had {a}": f"{person}'d {a}" for a in ("been", "better")}
    return short


def expansions() -> dict[str, str]:
    """Each contraction with its full form."""
    full = {short: long for long, short in contractions().items()}
    full |= {f"{word}'ve": f"{word} have" for word in (*_PERSONS[:4], "could", "should", "would")}
    tokenised = {s.replace("n't", " n't"): long for s, long in full.items() if s.endswith("n't")}
    return full | tokenised | {"let's": "let us"}
