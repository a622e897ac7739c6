description: Your own equation, in models.formula.params.expression, with any constants fitted in the fold.
estimator: alloyflow.learn.models.formula.FormulaRegressor
params:
  expression: null
  constants: {}  # name: starting value
named_inputs: true
