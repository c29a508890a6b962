"""What can go wrong, in the user's terms. A message says where, what, and what to do."""


class ReportgenError(Exception):
    """A fault that the user can mend. It is shown without a traceback."""


class SpecError(ReportgenError):
    """A spec or the call is wrong."""


class DataError(ReportgenError):
    """The data cannot be read, or fails a check."""


class FitError(ReportgenError):
    """An analysis cannot be made from these rows."""


class OutputError(ReportgenError):
    """A report cannot be drawn or written."""
