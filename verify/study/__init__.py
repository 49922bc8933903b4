"""A frozen study: runs, their replies and tasks, and the tables made from them, all held by hash."""

from causalverify.verify.study.freezing import freeze
from causalverify.verify.study.recomputing import differences, recompute
from causalverify.verify.study.record import Study
from causalverify.verify.study.rerunning import rerun

__all__ = ["Study", "differences", "freeze", "recompute", "rerun"]
