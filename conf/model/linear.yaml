description: Least squares.
estimator: sklearn.linear_model.LinearRegression
scale_inputs: standard
