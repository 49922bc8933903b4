"""The names that `causalverify` offers at its top level.

The work is done in a helper process. The statistical libraries change warning filters, BLAS threads and `sys.stdout`
for a whole process while they run, and hold the interpreter's lock, which no lock of ours could hide from a host.
"""

from causalverify.sandbox import Limits
from causalverify.verify.api.messages import Reply
from causalverify.verify.api.runs import load_run, verify_directory
from causalverify.verify.api.verifier import Verifier
from causalverify.verify.verdict import Verdict

__all__ = ["Limits", "Reply", "Verdict", "Verifier", "load_run", "verify_directory"]
