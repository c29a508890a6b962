"""How this package was installed."""

from importlib import metadata

DISTRIBUTION = "reportgen-nightly"


def own_version() -> str:
    """That of the distribution which provides this package, whatever name it was installed under."""
    try:
        return metadata.version(DISTRIBUTION)
    except metadata.PackageNotFoundError:  # The search below reads every installed distribution, so it comes second.
        return metadata.version(metadata.packages_distributions()["reportgen"][0])
