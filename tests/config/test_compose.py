import pytest

from alloyflow.config.compose import as_yaml, compose_sweep
from alloyflow.config.files import BUILT_IN, GROUPS, options
from alloyflow.config.overrides import expand_sweep
from alloyflow.config.reading import describe
from alloyflow.errors import UserError

EXPERIMENT = """\
    # @package _global_
    defaults:
      - override /imputer: mean
      - override /model: [svr, xgboost]
      - override /search: bayes
    dataset:
      path: heats.xlsx
      targets: [YS, EL]
      blanks: {No: 0, 600: impute}
    search: {trials: 50, models: [svr]}
    models: {svr: {params: {epsilon: 1e-2}}}
    design:
      maximize: [YS]
      variables: {Cr: [16.4, 17.0]}
    """


@pytest.mark.parametrize("group", GROUPS)
def test_every_built_in_option_composes_and_is_described(group):
    for budget in ("full", "quick"):
        compose_sweep(expand_sweep([f"budget={budget}", f"{group}=glob(*)"]))
    assert all(map(describe, options(group).values()))


def test_the_demo_runs_only_when_no_table_is_named(spec_for):
    demo = spec_for("seed=3")
    assert (demo.name, demo.dataset.label, demo.design.has_goals) == ("demo", "simulated", True)
    for spec in (spec_for("dataset.path=my heats.csv"), spec_for(table_given=True)):
        assert (spec.dataset.label, spec.dataset.targets, spec.design.has_goals) == ("user", (), False)
    assert not spec_for("dataset=simulated_steel").design.has_goals


@pytest.mark.parametrize("base", ["experiment=demo", "dataset=simulated_steel"])
def test_a_users_file_replaces_only_the_table_and_its_label(spec_for, base):
    spec, built_in = spec_for("dataset.path=mine.csv", base), spec_for(base)
    assert (spec.dataset.label, spec.dataset.simulate, spec.dataset.name) == ("user", None, None)
    assert (spec.dataset.targets, spec.design) == (built_in.dataset.targets, built_in.design)
    assert spec_for(base, "dataset.path=mine.csv", "dataset.label=simulated").dataset.label == "simulated"


@pytest.mark.parametrize(
    "file, name", [("experiments/mine.yaml", "mine"), ("else where/v1.2 é.yml", "else where/v1.2 é.yml")]
)
def test_an_experiment_by_name_or_by_path(spec_for, write, file, name):
    write(file, EXPERIMENT)
    spec = spec_for(f"experiment={name}", "design.variables.Ni=[9,10]")
    assert (spec.model, spec.imputer.name, spec.search.name) == (("svr", "xgboost"), "mean", "bayes")
    assert spec.models["svr"].params["epsilon"] == 0.01
    assert spec.dataset.blanks == {"No": 0, "600": "impute"}
    assert list(spec.design.variables) == ["Cr", "Ni"]


def test_options_on_the_command_line_win_over_the_experiment(spec_for, write):
    write("experiments/mine.yaml", EXPERIMENT)
    spec = spec_for("experiment=mine", "model=ridge", "search=random", "~design.variables")
    assert (list(spec.models), spec.search.name, spec.search.trials) == (["ridge"], "random", 50)
    assert (spec.search.models, spec.design.variables) == (None, {})


def test_an_experiment_may_extend_another_and_use_short_forms(spec_for, write):
    write(
        "experiments/mine.yaml",
        "defaults: [demo]\nsearch: grid\nmodel: ridge\nselector: [forward]\ndesign:\n",
    )
    spec = spec_for("experiment=mine")
    assert (spec.search.name, spec.model, spec.selector.chain) == ("grid", ("ridge",), ("forward",))
    assert spec.design == spec_for().design


def test_the_users_folders_come_first(spec_for, write):
    write("conf/model/svr.yaml", "estimator: sklearn.svm.NuSVR")
    write("conf/model/huber.yaml", "# @package models.ridge\nestimator: sklearn.linear_model.HuberRegressor")
    models = spec_for("model=[svr,huber]").models
    assert (models["svr"].estimator, models["svr"].params) == ("sklearn.svm.NuSVR", {})
    assert models["huber"].estimator.endswith("HuberRegressor")


def test_selectors_keep_their_order_and_a_target_may_have_its_own(spec_for):
    spec = spec_for(
        "selector.keep=[Cr]", "selector=[forward,correlation]", "model=ridge", "per_target.YS.model=knn"
    )
    assert (spec.selector.chain, spec.selector.keep) == (("forward", "correlation"), ("Cr",))
    assert (spec.model, set(spec.models)) == (("ridge",), {"ridge", "knn"})


def test_a_given_parameter_is_not_searched_unless_its_range_is_given_too(spec_for):
    assert spec_for("model=svr").models["svr"].space["C"]
    assert spec_for("model=svr", "models.svr.params.C=3").models["svr"].space["C"] is None
    both = spec_for("model=svr", "models.svr.params.C=3", "models.svr.space.C.high=5")
    assert both.models["svr"].space["C"].high == 5


def test_the_printed_config_composes_to_itself_and_still_takes_options(spec_for, write):
    spec = spec_for("model=[auto,svr]", "search=bayes", "selector=correlation", "budget=quick")
    write("again.yaml", as_yaml(spec))
    assert spec_for("experiment=again.yaml") == spec
    changed = spec_for("experiment=again.yaml", "imputer=none", "search=grid")
    assert (changed.imputer, changed.search.name) == (spec_for("imputer=none").imputer, "grid")


def test_a_password_is_never_shown(spec_for):
    spec = spec_for("tracking.uri=http://me:hunter2@127.0.0.1:5000")
    assert "hunter2" in spec.tracking.uri
    assert "hunter2" not in as_yaml(spec) + repr(spec)


def test_a_value_may_quote_another_key(spec_for):
    assert spec_for("seed=4", "output=runs/${validation.name}-${seed}").output == "runs/kfold-4"


def test_a_sweep_is_checked_whole_and_a_setting_need_serve_only_some_jobs():
    jobs = compose_sweep(expand_sweep(["model=svr,ridge", "models.svr.params.C=2"]))
    assert [job.swept for job in jobs] == [{"model": "svr"}, {"model": "ridge"}]
    with pytest.raises(UserError, match=r"In the job validation\.folds=1: validation\.folds must be"):
        compose_sweep(expand_sweep(["validation.folds=3,5,1"]))


@pytest.mark.parametrize(
    "argument, message",
    [
        ("modle=svr", "no key 'modle'. Did you mean 'model'?"),
        ("model=xgbost", "no model 'xgbost'. Did you mean 'xgboost'?"),
        ("model=[svr,rdige]", "Did you mean 'ridge'?"),
        ("model=[]", "at least one name"),
        ("experiment=dmeo", "Did you mean 'demo'?"),
        ("imputer=[mean,median]", "To try several, use -m"),
        ("search.trails=5", "no key 'search.trails'. Did you mean 'trials'?"),
        ("targets=[YS]", "Did you mean 'dataset.targets'?"),
        ("design={maximise:[YS]}", "Did you mean 'maximize'?"),
        ("design.at_most=[{cuont:1,of:[Cr]}]", "Did you mean 'count'?"),
        ("per_target.YS.scal=log", "Did you mean 'scale'?"),
        ("per_target.YS.scale=logg", "per_target.YS.scale cannot be 'logg'. Did you mean 'log'?"),
        ("search.trials=many", "search.trials must be a whole number, not 'many'."),
        ("validation.test_share=20", "validation.test_share must be less than 1, not 20."),
        ("explain=perhaps", "explain must be true or false"),
        ("design.variables.Cr=[3,1]", "design.variables.Cr: the low bound 3 is above the high bound 1."),
        ("design.step=-1", "design.step must be greater than 0"),
        ("models.knn.params.p=3", "Choose it with model=knn."),
        ("seed.value=1", "seed has no keys below it"),
        ("seed=0,1", "Add -m"),
        ("model=svr,ridge", "'model=[svr,ridge]'"),
        ("dataset.targets=[YS", "cannot be read"),
        ("demo", "Did you mean experiment=demo?"),
        ("compute.address=tcp://127.0.0.1:8786", "needs compute=dask"),
        ("name=${oc.env:HOME}", "Only another key"),
        ("name=${nothing}", "nothing"),
        (f"dataset={BUILT_IN / 'conf/config.yaml'}", "For a file, write dataset.path="),
    ],
)
def test_a_mistake_on_the_command_line_names_the_way_out(spec_for, argument, message):
    with pytest.raises(UserError) as caught:
        spec_for(argument)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    "text, message",
    [
        ("dataset: {traget: [YS]}", "mine.yaml: There is no key 'dataset.traget'. Did you mean 'targets'?"),
        ("defaults:\n  - override /model: [svm]", "Did you mean 'svr'?"),
        ("defaults:\n  - override /serach: bayes", "Did you mean 'search'?"),
        ("defaults:\n  - /search: bayes", "override"),
        ("defaults: [mine]", "lists itself"),
        ("defaults: svr", "must be a list"),
        ("seed: 1\nseed: 2", "'seed' is given twice"),
        ("seed: [1", "line 1"),
        ("- seed", "must hold `key: value` lines"),
        ("design: 3", "design must be a mapping"),
        ("models: {svr: {params: {C: 3}}}", "Choose it with model=svr."),
        ("name: ${oc.env:HOME}", "Only another key"),
        ("defaults:\n  - override /search: ${oc.env:HOME}", "Only another key"),
        ("name: !!python/object/apply:os.getcwd []", "cannot be read as YAML"),
        ("name: &loop [*loop]", "more than 100,000 values"),
    ],
)
def test_a_mistake_in_a_file_names_the_way_out(spec_for, write, text, message):
    write("experiments/mine.yaml", text)
    with pytest.raises(UserError) as caught:
        spec_for("experiment=mine")
    assert message in str(caught.value)
