"""The usual script for a ranking audit: `python -m benchmarks.pipeline_peer IN.xlsx OUT.xlsx`.

It writes the cells of Merilo's two long sheets, the rows with their formulas and the data. It has no styles,
charts or stored model, and fits by plain least squares, all of which is in its favour.
"""

import sys

import pandas as pd
from openpyxl.utils import get_column_letter
from sklearn.linear_model import LinearRegression


def main(source: str, target: str) -> None:
    data = pd.read_excel(source, engine="openpyxl")
    parts = data.iloc[:, 3:]
    weights = LinearRegression(fit_intercept=False).fit(parts, data["Overall"]).coef_
    fair = pd.Series(parts.to_numpy() @ weights)
    rows = data.assign(gap=data["Overall"] - fair, fair_place=fair.rank(ascending=False, method="min"))
    rows["status"] = rows["gap"].abs().gt(0.1).map({True: "Not explained", False: "Fits the formula"})
    terms = "+".join(f"{get_column_letter(j + 4)}{{0}}*Weights!$B${j + 2}" for j in range(len(weights)))
    rows["fair_score"] = [f"={terms}".format(row + 2) for row in range(len(rows))]
    with pd.ExcelWriter(target, engine="openpyxl") as writer:
        rows.to_excel(writer, sheet_name="Rows", index=False)
        pd.Series(weights, parts.columns).to_excel(writer, sheet_name="Weights")
        data.to_excel(writer, sheet_name="Data", index=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
