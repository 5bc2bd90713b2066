"""The two ways in which work ends early."""


class Refusal(Exception):
    """Input that the lab won't take. The message names the cause and the cure."""

    def __init__(self, code: str, message: str, status: int = 422) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.status = status


class Halt(Exception):
    """Training can't or shouldn't go on. The run is kept, and the reply says `stopped`."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason
        self.message = message

    def reply(self) -> dict[str, str]:
        return {"reason": self.reason, "message": self.message}
