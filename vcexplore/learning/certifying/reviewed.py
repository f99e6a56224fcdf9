"""The classes of scikit-learn whose form is proved, and the parameters that each proof has been checked against.

Before adding a parameter, make sure that no value of it takes a model out of the form, or have `forms` test for it.
"""

from typing import NamedTuple


class Reviewed(NamedTuple):
    """The names of some scikit-learn classes, and of the parameters that their proof covers."""

    classes: tuple[str, ...]
    parameters: frozenset[str]


def _from_names(classes: str, parameters: str) -> Reviewed:
    """Return a `Reviewed` from the names of its classes and of its parameters, with blanks between names."""
    return Reviewed(tuple(classes.split()), frozenset(parameters.split()))


#: The greatest of one affine score for each class wins; or, for a regressor, the answer is one affine score.
LINEAR_MODELS = _from_names(
    """LogisticRegression LogisticRegressionCV LinearSVC LinearDiscriminantAnalysis Perceptron RidgeClassifier
    RidgeClassifierCV SGDClassifier PassiveAggressiveClassifier LinearRegression Ridge RidgeCV Lasso LassoCV ElasticNet
    ElasticNetCV LinearSVR Lars LassoLars HuberRegressor BayesianRidge ARDRegression SGDRegressor""",
    """C Cs alpha alpha_1 alpha_2 alpha_init alpha_per_target alphas average class_weight compute_score copy_X
    covariance_estimator cv dual early_stopping eps epsilon eta0 fit_intercept fit_path gcv_mode intercept_scaling
    jitter l1_ratio l1_ratios lambda_1 lambda_2 lambda_init learning_rate loss max_iter multi_class n_alphas
    n_components n_iter_no_change n_jobs n_nonzero_coefs penalty positive power_t precompute priors random_state refit
    scoring selection shrinkage shuffle solver store_covariance store_cv_results store_cv_values threshold_lambda tol
    use_legacy_attributes validation_fraction verbose warm_start""",
)
KERNEL_MACHINES = _from_names(
    "SVC NuSVC SVR NuSVR",
    """C break_ties cache_size class_weight coef0 decision_function_shape degree epsilon gamma kernel max_iter nu
    probability random_state shrinking tol verbose""",
)
TREES = _from_names(
    "DecisionTreeClassifier DecisionTreeRegressor ExtraTreeClassifier ExtraTreeRegressor",
    """ccp_alpha class_weight criterion max_depth max_features max_leaf_nodes min_impurity_decrease min_samples_leaf
    min_samples_split min_weight_fraction_leaf monotonic_cst random_state splitter""",
)

#: Each output is an affine function of one input, unless the step is told to clip.
SCALERS = _from_names(
    "StandardScaler RobustScaler MinMaxScaler MaxAbsScaler",
    "clip copy feature_range quantile_range unit_variance with_centering with_mean with_scaling with_std",
)
#: Each output is one of the inputs.
SELECTORS = _from_names(
    """VarianceThreshold SelectKBest SelectPercentile SelectFpr SelectFdr SelectFwe GenericUnivariateSelect
    SelectFromModel RFE RFECV SequentialFeatureSelector""",
    """alpha cv direction estimator importance_getter k max_features min_features_to_select mode n_features_to_select
    n_jobs norm_order param percentile prefit score_func scoring step threshold tol verbose""",
)
#: Each output is an affine function of all the inputs.
PROJECTIONS = _from_names(
    """PCA IncrementalPCA TruncatedSVD FactorAnalysis FastICA LinearDiscriminantAnalysis GaussianRandomProjection
    SparseRandomProjection""",
    """algorithm batch_size compute_inverse_components copy covariance_estimator dense_output density eps fun fun_args
    iterated_power max_iter n_components n_iter n_oversamples noise_variance_init power_iteration_normalizer priors
    random_state rotation shrinkage solver store_covariance svd_method svd_solver tol w_init whiten whiten_solver""",
)
#: Each output is a monotone function of one input.
MONOTONE_MAPS = _from_names(
    "QuantileTransformer PowerTransformer Binarizer",
    "copy ignore_implicit_zeros method n_quantiles output_distribution random_state standardize subsample threshold",
)
POWERS = _from_names("PolynomialFeatures", "degree include_bias interaction_only order")
IMPUTER = _from_names("SimpleImputer", "add_indicator copy fill_value keep_empty_features missing_values strategy")

PIPELINE = _from_names("Pipeline", "memory steps transform_input verbose")
GRID_SEARCH = _from_names(
    "GridSearchCV",
    "cv error_score estimator n_jobs param_grid pre_dispatch refit return_train_score scoring verbose",
)
ONE_AGAINST_THE_REST = _from_names("OneVsRestClassifier", "estimator n_jobs verbose")
