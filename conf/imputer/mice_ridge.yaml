description: Chained equations by ridge regression.
estimator: alloyflow.learn.imputers.mice.Mice
params: {regression: ridge, alpha: 20.0, tol: 0.001, max_iter: 100}
quick: {max_iter: 10}
