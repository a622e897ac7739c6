description: An equation in your own columns and units, by multigene genetic programming
estimator: alloyflow.learn.models.symbolic.regressor.SymbolicRegressor
params:
  # Also on offer: neg, negexp, gauss, sin, cos, tan, sinh, cosh, tanh.
  functions: [plus, minus, times, divide, sqrt, log, exp]
  population: 500
  generations: 200
  max_terms: 8
  max_depth: 4
  parsimony: 2.5    # the price of each symbol: raise it for shorter equations
  search_rows: 400  # terms evolve on at most this many rows; their weights use all
quick: {population: 200, generations: 30}
space:
  parsimony: {low: 1.0, high: 8.0, log: true}
  max_terms: {low: 3, high: 12}
  max_depth: {low: 2, high: 5}
