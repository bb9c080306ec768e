"""Charts of benchmark tables, without Sphinx.

``plan.chart_of`` turns a table and its options into a ``model.Chart``, ``svg`` draws that, and
``describe`` puts it in words. Each kind is a module of ``kinds``, built from ``drawing``.
"""
