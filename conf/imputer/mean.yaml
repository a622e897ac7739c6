description: The column's mean.
estimator: sklearn.impute.SimpleImputer
params: {strategy: mean, keep_empty_features: true}
