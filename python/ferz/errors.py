"""The exceptions that Ferz raises."""


class ModelError(ValueError):
    """A mistake in a model or in the options of a search. Having no solution is none."""


class Stopped(Exception):
    """A limit has stopped a search before its answer was known.

    `limit` is "time", "nodes", "solutions", "gap", "target", "stall" or "cancelled".
    """

    def __init__(self, message: str, limit: str) -> None:
        super().__init__(message, limit)
        self.limit = limit

    def __str__(self) -> str:
        return str(self.args[0])
