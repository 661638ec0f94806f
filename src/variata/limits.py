"""Sizes past which input is refused, set well above real use."""

MAX_ROW_CHARACTERS = 10_000_000
MAX_NESTING = 32
MAX_POLICY_BYTES = 256 * 2**20
