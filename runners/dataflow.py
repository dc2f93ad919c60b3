"""Google Cloud Dataflow."""

import re
from argparse import Namespace
from collections.abc import Sequence

from ceevent_core.errors import UserError

REQUIRED = {
    "project": "--project=ID",
    "region": "--region=NAME",
    # Beam would otherwise create a bucket of its own.
    "temp_location": "--temp_location=gs://BUCKET/FOLDER",
}


def check(options: Namespace, local_paths: Sequence[str]) -> list[str]:
    if missing := [usage for name, usage in REQUIRED.items() if not getattr(options, name)]:
        raise UserError(f"Dataflow needs {' and '.join(missing)}")
    if local_paths:
        raise UserError(f"Dataflow's workers cannot reach {local_paths[0]}; use a gs:// path")
    for name in ("temp_location", "staging_location"):
        if not re.match("gs://[^/]+/", getattr(options, name) or options.temp_location):
            raise UserError(f"--{name} must be of the form gs://BUCKET/FOLDER")
    try:
        import apache_beam.runners.dataflow.internal.apiclient  # noqa: F401
    except ImportError:
        raise UserError("Dataflow needs ceevent's [gcp] extra; install it") from None
    # Workers import the package; the command's own globals are of no use to them.
    return ["--no_save_main_session"]
