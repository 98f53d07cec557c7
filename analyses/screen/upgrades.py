"""How this method's stored classes changed from each saved format to the next."""

from analyses.format_changes import Added, Converted, Record, Removed, Renamed, RenamedClass, Upgrades


def _outcomes(settings: Record) -> list[str] | None:
    return [row["column"] for row in settings["scheme"] or () if row["role"] == "outcome"] or None


def _is_yes_or_no(scorer: Record) -> bool:
    return [len(row["order"]) for row in scorer["outcomes"]] == [2]


def _training(result: Record) -> Record | None:
    """With applied rows the training table is gone, and only the model tells which answers were rare."""
    training: Record | None = result["training"]
    return training and training | {"rare": result["model"]["rare_answers"]}


UPGRADES: Upgrades = {
    1: (
        Added("Question", "one_row_each", False),
        Added("Settings", "outcomes", _outcomes),
        Added("SchemeRow", "blank", ""),
        Added("Scorer", "target", "outcomes"),
        Added("People", "unread", []),
        Added("Evaluation", "risk_limit", None),
        RenamedClass("Familiar", "TrainingRange"),
        Renamed("Scorer", "familiar", "training_range"),
        Renamed("Evaluation", "bunch_predicted", "bin_predicted"),
        Renamed("Evaluation", "bunch_measured", "bin_measured"),
        Added("Settings", "namesakes", False),
        Converted("Result", "training", _training),
        Removed("Model", "rare_answers"),
        Added("Settings", "carry", []),
        Added("Settings", "compare", []),
        Added("Settings", "rules", []),
        Added("Question", "include_measured", False),
        Added("Question", "places", "risk"),
        Added("Question", "fair_by", None),
        Added("Scorer", "yes_or_no", _is_yes_or_no),
        Added("Scorer", "carry_columns", []),
        Added("Scorer", "compare_columns", []),
        Added("Scorer", "rules", []),
        Added("Scorer", "unsent_columns", []),
        Added("Breakdown", "measured", None),
        Added("Evaluation", "bin_risk", None),
        Added("Evaluation", "bin_at_risk", None),
        Added("Measured", "values", None),
        Added("People", "carried", []),
        Added("People", "compared", []),
        Added("People", "rule", None),
        Added("People", "rule_answers", None),
        Added("Totals", "counted", lambda totals: totals["everyone"]["measured_at_risk"].sum().item() >= 0),
        Added("Totals", "left_out", 0),
        Added("Totals", "by_rule", 0),
        Added("Totals", "fairness", []),
        Added("Totals", "sharing", "risk"),
        Added("Model", "influence", None),
        Added("Model", "recheck", None),
        Added("Settings", "model", "cascade"),
        Added("Scorer", "blend", None),
        Added("Calibration", "levels", None),
        Added("Accuracy", "area", None),
        Added("Evaluation", "accuracy", lambda evaluation: evaluation["cascade"]),
        Added("Evaluation", "boosting", None),
        Added("Evaluation", "weights", None),
        Added("Measured", "unseen_cascade", None),
        Added("Model", "shortening", None),
        Added("Model", "without_trees", None),
        Added("Question", "include_earlier", False),
        Added("Question", "last_file_only", False),
        Added("People", "earlier", None),
        Added("People", "dated", False),
    ),
}
