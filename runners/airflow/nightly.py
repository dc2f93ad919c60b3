"""An Airflow 3 DAG that extracts each night's new articles on Dataflow.

Copy it into the DAG folder and edit COMMAND.
"""

import datetime
import shlex

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

COMMAND = [
    "/opt/ceevent/bin/ceevent",  # in an environment of its own: Beam and Airflow both pin a lot
    "extract",
    "gs://BUCKET/corpus/",
    "--output=gs://BUCKET/events/",
    "--runner=DataflowRunner",
    "--project=PROJECT",
    "--region=REGION",
    "--temp_location=gs://BUCKET/temp/",
    "--sdk_container_image=IMAGE",
]

# A run takes whatever is new, so missed nights need no catching up, and a retry is safe.
with DAG("ceevent_nightly", schedule="0 2 * * *", catchup=False, max_active_runs=1):
    BashOperator(
        task_id="extract",
        bash_command=shlex.join(COMMAND),
        retries=2,
        retry_delay=datetime.timedelta(minutes=10),
    )
