"""From YAML files and overrides to a checked `StudySpec` for each job. `compose.py` has the steps.

Hydra follows the defaults lists and expands sweeps, and OmegaConf resolves `${key}`. Three jobs are our own:

- Merging (`layers.py`). OmegaConf forgets who set a key, and a budget or a search must leave the user's alone.
  Hydra's `compose` also keeps state for the whole process, and puts the built-in files before the user's.
- Reading YAML (`reading.py`). OmegaConf reads YAML 1.1, in which the column `No` is false.
- Reading the command line (`values.py`). Hydra's parser refuses `UTS (MPa)`, `σ_y` and `Ni >= 8`.
"""
