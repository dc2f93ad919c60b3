"""The package that users install and that Beam ships to its workers."""

from pathlib import Path

from setuptools import find_packages, setup

# Beam users have packages of their own called `pipelines` and `schemas`, so ours get a prefix.
FOLDERS = {
    "ceevent_core": "ceevent_core",
    "ceevent_schemas": "schemas",
    "ceevent_pipelines": "pipelines",
    "ceevent_runners": "runners",
}

setup(
    name="ceevent",
    version="0.1.0",
    description="Chinese event extraction for whole corpora, on Apache Beam",
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    python_requires=">=3.11",
    package_dir=FOLDERS,
    packages=[
        package
        for name, folder in FOLDERS.items()
        for package in [name, *(f"{name}.{child}" for child in find_packages(folder))]
    ],
    package_data={
        "": ["py.typed"],
        "ceevent_core": ["bundled/*/*", "assemble/cues.txt", "assemble/status.npz"],
        "ceevent_pipelines.review": ["page.*"],
        "ceevent_runners.flink": ["conf/*"],
        "ceevent_schemas": ["ontologies/*.json"],
    },
    install_requires=[
        "apache-beam>=2.79,<2.80",  # 2.77 opens its loopback workers to the network
        "backports.zstd>=1; python_version < '3.14'",
        "chardet>=7.9",
        "highspy>=1.8",
        "jieba>=0.42.1",
        "joblib>=1.3",
        "numpy>=2",
        "onnxruntime>=1.20",
        "opencc>=1.1.9",
        "pulp>=3.3.2,<4",
        "pyarrow>=17",
        "python-crfsuite>=0.9.11",
        "python-dateutil>=2.8",
        "requests>=2.32",
        "scikit-learn>=1.6",
        "scipy>=1.13",
        "tqdm>=4.66",
    ],
    extras_require={
        "aws": ["boto3>=1.36"],
        "gcp": ["apache-beam[gcp]"],
        "dev-gcp": ["apache-beam[gcp]", "gcp-storage-emulator", "pytest"],
        "parser": ["stanza>=1.10", "torch>=2.6,<2.16"],  # 2.16 refuses stanza's weight files
        "train": ["onnx>=1.17", "torch>=2.6", "transformers>=4.50"],
        "dev": [
            "boto3>=1.36",
            "duckdb",
            "hypothesis",
            "mypy",
            "pandas",
            "playwright",
            "pytest",
            "ruff",
            "setuptools>=70.1",
        ],
    },
    entry_points={"console_scripts": ["ceevent = ceevent_pipelines.cli:main"]},
)
