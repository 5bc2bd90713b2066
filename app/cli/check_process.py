"""The process in which `check` runs a user's file, so that nothing that the file prints, starts or
exits can spoil the report. Its argument is that file, and it prints the reply.
"""

import gc
import json
import os
import sys
from pathlib import Path

from nncore.messages import say

from ..console import spell_out_missing_symbols
from ..errors import Refusal
from .read_only import make_read_only
from .timeout import within

MOST_BYTES = 3 * 2**30


def limit_resources() -> None:
    """With no room for a file, even a library that writes from C leaves nothing."""
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: 0}
        limits |= {resource.RLIMIT_DATA: MOST_BYTES} if sys.platform == "linux" else {}
        for kind, most in limits.items():
            _, hard = resource.getrlimit(kind)
            resource.setrlimit(kind, (most if hard < 0 else min(most, hard), hard))


def reply_for(file: Path) -> object:
    from ..user_code.checking import check_file

    limit_resources()
    make_read_only()
    try:
        return check_file(file, within)
    except Refusal as refusal:
        return refusal.reply()
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        return Refusal("cannot_load", say("commands.check_failed", file=file, cause=cause)).reply()


if __name__ == "__main__":
    gc.set_threshold(50_000)
    spell_out_missing_symbols()
    with os.fdopen(os.dup(1), "w") as reply:
        os.dup2(2, 1)
        json.dump(reply_for(Path(sys.argv[1])), reply)
    os._exit(0)  # The file's threads and exit handlers are not waited for.
