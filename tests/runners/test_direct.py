import os
import subprocess
import sys

import pytest


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs an affinity mask")
def test_workers_are_counted_by_the_cores_allowed():
    script = (
        "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]);"
        "from ceevent_runners.direct import allowed_cores; print(allowed_cores())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1\n"
