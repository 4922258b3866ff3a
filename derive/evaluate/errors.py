"""The ways in which a term has no value in an instance."""


class Undefined(Exception):
    """There is no value here, as for a divergent series. Another instance may have one."""


class TooMuchWork(Undefined):
    """The value would take more steps or memory than one instance is allowed."""

    def __init__(self) -> None:
        super().__init__("it takes more work than one step is allowed")
