description: An equation from the gplearn library, as one evolved tree
estimator: alloyflow.learn.models.symbolic.gplearn_regressor.GplearnRegressor
params:
  functions: [plus, minus, times, divide, sqrt, log, exp]  # the same choice as model=symbolic
  population: 500
  generations: 12
  parsimony: 0.001  # the price of each symbol, in standard deviations of the target
quick: {population: 200, generations: 5}
space:
  parsimony: {low: 0.0001, high: 0.01, log: true}
