# The workers' image, for Dataflow and Flink. From the repository's root:
#
#   docker build --file runners/Dockerfile --tag IMAGE .
#
# Both versions must be those of the machine that runs `ceevent extract`.
ARG PYTHON=3.11
ARG BEAM=2.79.0
FROM apache/beam_python${PYTHON}_sdk:${BEAM}
ARG BEAM

# This saves each worker from installing the dependencies. Every job still brings its own ceevent.
COPY . /tmp/ceevent
RUN pip install --no-cache-dir "/tmp/ceevent[aws,gcp]" "apache-beam==${BEAM}" && rm -r /tmp/ceevent

# Beam runs one worker process for each core.
ENV OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
