"""A package for each method, behind one interface: `analyses.analysis.Analysis`."""
