description: Chained equations by the lasso.
estimator: alloyflow.learn.imputers.mice.Mice
params: {regression: lasso, alpha: 0.01, tol: 0.001, max_iter: 100}
quick: {max_iter: 10}
