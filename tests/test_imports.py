"""The layers are held by the contracts in pyproject.toml. This holds what lies within a layer."""

from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions, and those for annotations only, count too."""
    graph = grimp.build_graph("vcexplore", cache_dir=None)
    # A result shows itself in a notebook.
    graph.remove_import(importer="vcexplore.shared.result", imported="vcexplore.report.writers.notebook")
    imports = {module: graph.find_modules_directly_imported_by(module) - {module} for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("vcexplore.base.errors") < order.index("vcexplore.tui.app")
