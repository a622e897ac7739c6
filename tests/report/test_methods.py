from dataclasses import replace

import pytest

from alloyflow.report.methods import methods_paragraph, repeat_command
from alloyflow.report.view import View


def test_the_paragraph_says_what_was_done(designed):
    text = methods_paragraph(View(designed))
    for fact in (
        "A simulated table of 72 rows",
        "chained equations (MICE) with ridge regression",
        "3-fold cross-validation, with all rows of an alloy kept together",
        "to maximise YS, maximise EL and minimise cost, subject to EL >= 9",
        "TOPSIS with entropy weights",
    ):
        assert fact in text
    assert "tuned" not in text


def test_a_random_split_is_not_passed_off_as_grouped(study, steels):
    settings = {
        "dataset.targets": ["YS"],
        "validation": "holdout",
        "validation.grouped": False,
        "search.trials": 3,
    }
    text = methods_paragraph(View(study(steels, search="random", explain=False, **settings)))
    assert "holding out 20% of the rows, with rows split at random" in text
    assert "random search, with up to 3 trials" in text
    assert "SHAP" not in text


@pytest.mark.parametrize(
    ("folder", "named"), [("outputs/my run", "'outputs/my run'"), ("../other", "0123abcd")]
)
def test_the_repeat_command_names_no_folder_outside_the_working_one(designed, tmp_path, folder, named):
    assert (
        repeat_command(replace(designed, run_id="0123abcd"), tmp_path / folder) == f"alloyflow rerun {named}"
    )


def test_an_optimizer_of_ones_own_is_named(designed):
    optimizer = designed.spec.optimizer.model_copy(update={"plugin": "mine.Jitter"})
    result = replace(designed, spec=designed.spec.model_copy(update={"optimizer": optimizer}))
    assert "The optimizer “mine.Jitter” varied" in methods_paragraph(View(result))
