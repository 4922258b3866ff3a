"""The ways in which a term has no value in an instance."""


class Undefined(Exception):
    """There is no value here, as for a divergent series. Another instance may have one."""


class Diverges(Undefined):
    """A series has no sum that could be found. `sign` is ±1 if it was seen to grow without end."""

    def __init__(self, sign: int = 0) -> None:
        super().__init__("a series diverges, or converges too slowly to be summed")
        self.sign = sign


class TooMuchWork(Undefined):
    """The value would take more steps or memory than one instance is allowed."""

    def __init__(self) -> None:
        super().__init__("it takes more work than one step is allowed")
