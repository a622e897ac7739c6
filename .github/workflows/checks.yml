name: checks
on: [push, pull_request]
permissions:
  contents: read
jobs:
  checks:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.15"]
    env:
      UV_PYTHON: ${{ matrix.python }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: make setup
      - run: .venv/bin/python scripts/fetch_tables.py data
      - run: bash .ci/run
        env:
          ALLOYFLOW_DATA: ${{ github.workspace }}/data
          PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu

  lowest-versions:
    runs-on: ubuntu-latest
    env:
      UV_PYTHON: "3.11"
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - run: uv pip compile --resolution lowest-direct pyproject.toml --output-file lowest.txt
      - run: bash .ci/installed --constraints "$PWD/lowest.txt"

  other-systems:
    runs-on: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - if: runner.os == 'macOS'
        run: brew install libomp
      - run: bash .ci/installed --python 3.14
        shell: bash
