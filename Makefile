# Needs only Python and make: uv is installed into .tools, the project into .venv.
PYTHON ?= python3
UV := .tools/bin/uv
BIN := .venv/bin

.PHONY: setup demo test lint bench

setup: $(UV)
	$(UV) sync --locked --inexact --compile-bytecode --extra cluster

demo: setup
	$(BIN)/alloyflow run

test: setup
	$(BIN)/pytest -n auto --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv

# About an hour and a half on two cores. Needs ALLOYFLOW_DATA. The peers get an environment of their own.
bench: setup
	$(UV) venv --quiet --allow-existing .peers
	$(UV) pip install --quiet --compile-bytecode --python .peers "autogluon.tabular==1.6.*" lightgbm catboost xgboost-cpu pyarrow
	$(BIN)/python benchmarks/startup.py
	$(BIN)/python benchmarks/kernels.py
	$(BIN)/python benchmarks/symbolic.py
	$(BIN)/python benchmarks/austenitic.py
	$(BIN)/python benchmarks/automl.py .peers/bin/python
	$(BIN)/python benchmarks/sweep.py
	$(BIN)/python benchmarks/wide.py
	$(BIN)/python benchmarks/choices.py
	$(BIN)/python benchmarks/parts.py
