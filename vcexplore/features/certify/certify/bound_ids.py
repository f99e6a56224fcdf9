"""The ids by which a certificate names the bound that gave its limit."""

#: The id of the exact limit on an error rate.
BINOMIAL = "clopper-pearson"

#: The id of the limit for labelling until satisfied.
SEQUENTIAL = "sequential"

#: The id of the limit for classes at their shares in use.
IN_USE = "prevalence"

#: The id of the limit on an AUC.
PAIRS = "auc"
