"""The tests share the symbols and the generator of the soundness benchmark."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2]))
