"""Character noise that does not come from typing: scanners, evasion and chance."""

from variata.engine.plans import typos as plans
from variata.errors import VariataError
from variata.lexicons import letters
from variata.lexicons.letters import Choices
from variata.transforms.options import option
from variata.transforms.typos import Typo


class OcrErrors(Typo):
    """Misread a shape as a scanner does: rn as m, l as 1."""

    def replacements(self) -> Choices:
        return letters.ocr_confusions()


class Homoglyphs(Typo):
    """Replace a letter by one of another script that looks the same."""

    def replacements(self) -> Choices:
        return letters.homoglyphs()


class Leetspeak(Typo):
    """Write a letter as a digit or sign: e as 3, s as $."""

    def replacements(self) -> Choices:
        return letters.leet()


class InvisibleChars(Typo):
    """Put a character of no width after a letter."""

    operation = plans.INSERT

    def replacements(self) -> Choices:
        return {plans.ANY_LETTER: dict.fromkeys(letters.INVISIBLE, 1.0)}


class RandomChars(Typo, abstract=True):
    alphabet: str | None = option(
        default=None, help="The characters to draw from. Default: the letters of the word's script."
    )

    def replacements(self) -> Choices:
        if self.alphabet is None:
            return letters.alphabets()
        if not self.alphabet or not all(map(plans.stands_alone, self.alphabet)):
            raise VariataError(
                f"{type(self).__name__}: alphabet must hold characters that can stand alone, "
                "with no spaces or combining marks"
            )
        weights = dict.fromkeys(self.alphabet, 1.0)
        return dict.fromkeys([plans.ANY_LETTER, *self.alphabet], weights)


class InsertChars(RandomChars):
    """Put a random letter of the same script after a letter."""

    operation = plans.INSERT


class ReplaceChars(RandomChars):
    """Replace a letter by a random one of the same script."""
