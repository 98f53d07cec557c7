"""The fictional regions as a statistical office publishes them: a sheet for each indicator, years across."""

import json
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from analyses.analysis import ExampleFiles
from analyses.index.example import example
from analyses.index.settings import Question, Settings
from analyses.maps.outlines import Outlines
from messages import Language, msg
from sheets.source import Rows

_ACROSS, _FOCUS = 6, 8


def example_files(language: Language) -> ExampleFiles[Settings, Question]:
    panel = example(language)
    header, *rows = panel.rows
    regions = tuple(dict.fromkeys(str(row[0]) for row in rows))
    years = list(dict.fromkeys(row[1] for row in rows))
    workbooks: dict[str, dict[str, Rows]] = {}
    for position, indicator in enumerate(panel.settings.preparation or (), 2):
        values = [[row[position] for row in rows if row[0] == region] for region in regions]
        whole = np.nanmean(np.array(values, dtype=np.float64), axis=0).round(1).tolist()
        sheets = workbooks.setdefault(f"{indicator.block}.xlsx", {})
        sheets[str(len(sheets) + 1)] = [
            [indicator.column],
            [],
            [header[0], *years],
            *(
                [region, *("…" if value is None else value for value in series)]
                for region, series in zip(regions, values, strict=True)
            ),
            [language(msg("Total")), *whole],
            [],
            [language(msg("Source: made up for this example."))],
        ]
    rings, name = _borders(len(regions)), language(msg("Borders")) + ".geojson"
    x, y = rings.reshape(-1, 2).T
    outlines = Outlines(
        name, (regions,), x, y, np.full(len(rings), rings.shape[1]), np.arange(len(rings)), True
    )
    features = [
        {
            "type": "Feature",
            "properties": {"name": region},
            "geometry": {"type": "Polygon", "coordinates": [[*ring, ring[0]]]},
        }
        for region, ring in zip(regions, rings.tolist(), strict=True)
    ]
    return ExampleFiles(
        workbooks,
        replace(panel.settings, unit=None, period=None),
        Question(focus=regions[_FOCUS], map=outlines),
        {name: json.dumps({"type": "FeatureCollection", "features": features}, ensure_ascii=False)},
    )


def _borders(count: int) -> Floats:
    """(count, points, 2) longitudes and latitudes: hexagons, bent so that neighbours still meet."""
    row, column = np.divmod(np.arange(count), _ACROSS)
    centres = np.sqrt(3) * (column + row % 2 / 2) + 1.5j * row
    corners = np.exp(1j * np.pi * (np.arange(7) / 3 + 1 / 6))
    edges = np.linspace(corners[:-1], corners[1:], 6, endpoint=False, axis=1).ravel()
    points = centres[:, None] + edges
    for size, waves in ((0.35, 0.9), (0.07, 4.0)):
        points = points + size * (np.sin(waves * points.imag + 1) + 1j * np.sin(waves * points.real))
    return np.stack([points.real - 30, points.imag], axis=-1).round(3)
