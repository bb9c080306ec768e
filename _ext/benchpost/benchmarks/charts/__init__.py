"""Charts of benchmark tables, without Sphinx.

``plan.chart_of`` turns a table and its options into a ``model.Chart``, ``svg`` lays that out with a
module of ``kinds`` for each panel, and ``captions`` puts it in words.
"""
