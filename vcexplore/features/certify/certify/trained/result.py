"""What `certify` returns for a model on data, whether it trains the model or is given a fitted one."""

from dataclasses import dataclass, field
from typing import Any

from vcexplore.core.data.dataset import Examples
from vcexplore.features.certify.certify.records import ClassLimits, MethodLimit
from vcexplore.features.certify.certify.result import CertifyResult
from vcexplore.features.certify.certify.trained.parameters import Assumption, Method
from vcexplore.shared.result import INTERNAL, JSON_KEY, Records


@dataclass(frozen=True, kw_only=True)
class ModelCertificate(CertifyResult):
    """What `certify` returns for a `model` on `data`.

    Its limits are those of the `chosen` method, and None if no method applies. `holdout_size` is 0 if that method holds
    nothing out.
    """

    model_name: str = field(metadata={JSON_KEY: "model"})
    already_fitted: bool = False
    data: str
    examples: Examples
    group: str | None
    #: The method with the lowest limit.
    chosen: Method | None
    #: Each method's certificate, for a fitted model of its own. One that does not apply has only a `reason`.
    methods: Records[MethodLimit]
    #: The number of methods that share δ. One that is ruled out before any training takes no share.
    sharing_methods: int
    #: Recall and precision on the held-out rows, if holdout is the chosen method.
    classes: Records[ClassLimits]
    #: The number of rows whose inputs are those of an earlier row.
    repeated_rows: int
    #: The number of held-out rows whose inputs are those of a training row.
    repeated_across_split: int | None
    #: With confidence 1 − δ, the model refitted on all the rows errs on at most this many of the unlabelled cases.
    refit_errors: int | None = None
    unlabelled_size: int | None = None
    #: The unlabelled cases on which the refitted model and holdout's differ. They are part of `refit_errors`.
    refit_disagreements: int | None = None
    #: The estimator fitted on all the rows, if unlabelled cases were given.
    refit_model: Any = field(default=None, metadata=INTERNAL, repr=False, compare=False)
    holdout: float | str | None
    set_aside: float | str | None
    max_picks: int | None
    seed: int
    #: Whether the seed was drawn at random, since the data have few distinct rows.
    fresh_seed: bool = False
    #: What the user vouched for, in place of the checks.
    assume: tuple[Assumption, ...] = ()
    save: str | None = None
    save_refit: str | None = None

    @property
    def best(self) -> MethodLimit | None:
        return next((method for method in self.methods if method.id == self.chosen), None)

    @property
    def model(self) -> Any:
        """The fitted estimator that `risk_limit` is about. It predicts on rows with the columns of the data."""
        return None if self.best is None else self.best.model

    @property
    def drawn_arguments(self) -> dict[str, Any]:
        return {"seed": self.seed} if self.fresh_seed else {}
