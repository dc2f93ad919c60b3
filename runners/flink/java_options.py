"""The batch options of Beam's Flink runner that only its Java side declares."""

import argparse

from apache_beam.options.pipeline_options import PipelineOptions


class FlinkJavaOptions(PipelineOptions):
    @classmethod
    def _add_argparse_args(cls, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--flink_conf_dir")
        parser.add_argument("--execution_mode_for_batch")
        parser.add_argument("--use_data_stream_for_batch", action="store_true", default=None)
        parser.add_argument("--max_bundle_size", type=int)
        parser.add_argument("--max_bundle_time_mills", type=int)
