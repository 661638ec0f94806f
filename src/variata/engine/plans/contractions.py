"""The planner of English contractions."""

from variata.engine.amounts import END, keep_site
from variata.engine.chars import ALNUM, kind_at
from variata.engine.jit import Array, kernel
from variata.engine.plans.substitute import plan_substitute


@kernel
def plan_contractions(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    """Substitutes, but a clause's last word only if it ends in t, as "not" and "don't" do.

    "I know where it is" has no contracted form.
    """
    kept, count = sites.copy(), 0
    for site in range(len(sites)):
        end = sites[site, END]
        keep_site(kept, site, count)
        goes_on = text[end] == 0x20 and kind_at(chars, text, end + 1) & ALNUM != 0
        count += goes_on or text[end - 1] | 32 == 0x74
    return plan_substitute(chars, blocked, text, marks, kept[:count], counts, guards, table, words)
