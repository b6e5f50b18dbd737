"""What scikit-learn and pickle expect of an estimator.

As there, a name that ends in an underscore exists once the model is fitted.
"""

import inspect
import sys
from collections.abc import Mapping
from functools import cached_property
from importlib import import_module
from typing import Any, Self

import numpy as np

from symbayes.core.errors import SymbayesError, suggest
from symbayes.discriminant.containers import as_rows
from symbayes.discriminant.rows import Rows

_OUTPUTS = ("default", "pandas", "polars")


class NotFittedError(SymbayesError, AttributeError):
    """Also an AttributeError, so that `hasattr` can ask whether a model is fitted."""


class Estimator:
    """Its options are the arguments of `__init__`."""

    rows_: Rows
    _sklearn_output_config: Mapping[str, str] = {}  # scikit-learn's `clone` copies it under this name

    def __getattr__(self, name: str) -> Any:
        if name.endswith("_") and not name.endswith("__") and "rows_" not in vars(self):
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit first")
        raise AttributeError(f"{type(self).__name__} has no attribute '{name}'", name=name, obj=self)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **options: Any) -> Self:
        for name, value in options.items():
            if name not in self.get_params():
                raise SymbayesError(f"there is no option '{name}'{suggest(name, self.get_params())}")
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        given = (f"{k}={v!r}" for k, v in self.get_params().items() if repr(v) != repr(defaults[k].default))
        return f"{type(self).__name__}({', '.join(given)})"

    def __sklearn_is_fitted__(self) -> bool:
        return "rows_" in vars(self)

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so it is there to import."""
        from sklearn import utils  # pyright: ignore[reportMissingImports]

        is_classifier = hasattr(self, "predict")
        return utils.Tags(
            estimator_type="classifier" if is_classifier else None,
            target_tags=utils.TargetTags(required=is_classifier),
            classifier_tags=utils.ClassifierTags() if is_classifier else None,
            transformer_tags=utils.TransformerTags() if hasattr(self, "transform") else None,
        )

    def __reduce__(self) -> Any:
        """FLINT's matrices cannot be pickled, so a fitted model is fitted again as it is loaded."""
        options, data = vars(self).get("_recipe") or (self.get_params(), None)
        output = {"_sklearn_output_config": self._sklearn_output_config}
        return _rebuilt, (type(self), options, data, self.get_params() | output)

    def _fitted_to(self, rows: Rows, summary: Any, **found: Any) -> Self:
        """Replace all that came of any earlier fit. `_fit(rows, summary)` would make this one again."""
        for name in [n for n in vars(self) if isinstance(getattr(type(self), n, None), cached_property)]:
            delattr(self, name)
        vars(self).update(found, rows_=rows, _recipe=(self.get_params(), (rows, summary)))
        return self

    @property
    def n_features_in_(self) -> int:
        return len(self.rows_.names)

    @property
    def feature_names_in_(self) -> np.ndarray:
        if not self.rows_.is_named:
            raise AttributeError
        return np.array(self.rows_.names, dtype=object)

    def _read(self, X: Any) -> Rows:
        return as_rows(X, keep=False).like(self.rows_)


class Transformer(Estimator):
    get_feature_names_out: Any

    def set_output(self, *, transform: str | None = None) -> Self:
        """Whether `transform` gives an array ("default"), or a "pandas" or "polars" data frame."""
        if transform is not None:
            if transform not in _OUTPUTS:
                raise SymbayesError(f"there is no output '{transform}'{suggest(str(transform), _OUTPUTS)}")
            self._sklearn_output_config = {"transform": transform}
        return self

    def _framed(self, values: np.ndarray, X: Any) -> Any:
        """As `set_output` asks, or else `sklearn.set_config`. A pandas frame keeps the index of X."""
        usual = sys.modules["sklearn"].get_config()["transform_output"] if "sklearn" in sys.modules else None
        kind = self._sklearn_output_config.get("transform", usual)
        if kind not in ("pandas", "polars"):
            return values
        frame, headings = import_module(kind).DataFrame, list(self.get_feature_names_out())
        if kind == "polars":
            return frame(values, schema=headings, orient="row")
        return frame(values, columns=headings, index=X.index if hasattr(X, "iloc") else None)


def _rebuilt(kind: Any, options: dict[str, Any], data: Any, present: dict[str, Any]) -> Any:
    model = kind(**options)
    vars(model._fit(*data) if data else model).update(present)
    return model
