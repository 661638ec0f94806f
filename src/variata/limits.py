"""Sizes past which input is refused, set well above real use."""

MAX_ROW_CHARACTERS = 10_000_000
MAX_COPIES = 100_000
MAX_EVALUATED_COPIES = 10_000_000  # Of all rows together, as a learner holds them in memory.
MAX_RUNS = 1_000
MAX_RUN_SEED = 2**32  # Keeps the runs' seeds apart from that of the test noise.
MAX_NESTING = 32
MAX_POLICY_BYTES = 256 * 2**20
