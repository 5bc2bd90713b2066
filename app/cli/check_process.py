"""The process in which `check` runs a user's file, so that nothing that the file prints, starts or
exits can spoil the report. Its arguments are that file, and the one to write the reply to.
"""

import json
import os
import sys
from pathlib import Path

from ..console import spell_out_missing_symbols
from ..errors import Refusal
from ..user_code.checking import check_file
from .read_only import make_read_only
from .timeout import within

if __name__ == "__main__":
    spell_out_missing_symbols()
    file = Path(sys.argv[1])
    with Path(sys.argv[2]).open("w") as reply:
        make_read_only()
        try:
            json.dump(check_file(file, within), reply)
        except Refusal as refusal:
            json.dump(refusal.reply(), reply)
    os._exit(0)  # The file's threads and exit handlers are not waited for.
