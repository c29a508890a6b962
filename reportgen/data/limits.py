"""The stated limits on data. Each is above what reports need, and is refused before it costs much."""

MOST_FILE_BYTES = 4 * 2**30  # Of one text file, unpacked.
MOST_FILES = 50_000
MOST_TITLE_LINES = 200
MOST_LEVELS = 1_000
MOST_IDENTIFIERS = 5  # Further columns named like an id are passed over.
MOST_REPORTS = 5_000
MOST_EXPRESSION_CHARACTERS = 20_000
MOST_EXPRESSION_DEPTH = 100
EXPRESSION_SECONDS = 30.0
EXPRESSION_MEMORY = "2GB"
CONNECTION_SECONDS = 15
LOCK_SECONDS = 30
