"""Find the commit that introduced a bug, given the commit that fixed it.

    import bugborn

    bugborn.find("4be91c0", repo="clones/ring")["inducing"]
    bugborn.to_frame(bugborn.batch("cases.csv", repos="clones"))

Each function runs the bugborn program and returns its JSON as dicts and lists. A keyword that a
function does not name is an option of its command: `llm_model="m"` is `--llm-model=m`, True is a
switch, a list repeats the option, and None or False leaves it out.

For many machines, see `bugborn.cluster`.
"""

from ._answers import Affected, Answer, Bisection, Candidate, Evidence, Suspects, Verdict
from ._backports import Backport, Backports, backports
from ._commands import advisories, affected, batch, bisect, find, index, suspect
from ._dataset import dataset
from ._files import read
from ._frames import to_frame
from ._program import Error
from ._proof import Proof, prove
from ._why import Story, why

__all__ = [
    "Affected",
    "Answer",
    "Backport",
    "Backports",
    "Bisection",
    "Candidate",
    "Error",
    "Evidence",
    "Proof",
    "Story",
    "Suspects",
    "Verdict",
    "advisories",
    "affected",
    "backports",
    "batch",
    "bisect",
    "dataset",
    "find",
    "index",
    "prove",
    "read",
    "suspect",
    "to_frame",
    "why",
]
