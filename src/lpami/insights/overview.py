"""A view summed over all its windows and people, cut down to what can be read in one drawing."""

import numpy as np

from lpami.core.overview import Overview
from lpami.core.view_graphs import ViewGraphs


def strongest(graphs: ViewGraphs, labels: int, edges: int) -> Overview:
    """The most visited labels, with the commonest link of each to another, and then the next commonest."""
    size = len(graphs.labels)
    visits = np.bincount(graphs.node_label, graphs.node_visits, size).astype(np.int64)
    shown = np.argsort(-visits, kind="stable")[:labels]
    ends = graphs.node_label[graphs.edge_source].astype(np.int64) * size + graphs.node_label[graphs.edge_target]
    pairs, pair_of_edge = np.unique(ends, return_inverse=True)
    counts = np.bincount(pair_of_edge, graphs.edge_count).astype(np.int64)
    sources, targets = np.divmod(pairs, max(size, 1))
    among_shown = np.flatnonzero(np.isin(sources, shown) & np.isin(targets, shown))
    by_count = among_shown[np.argsort(-counts[among_shown], kind="stable")]
    between = by_count[sources[by_count] != targets[by_count]]
    _, first_mention = np.unique(np.column_stack((sources[between], targets[between])), return_index=True)
    drawn = list(dict.fromkeys([*between[np.sort(first_mention // 2)], *by_count[:edges]]))[:edges]
    return Overview(
        visits={graphs.labels[label]: int(visits[label]) for label in shown},
        transitions={(graphs.labels[sources[pair]], graphs.labels[targets[pair]]): int(counts[pair]) for pair in drawn},
        total_labels=size,
        total_edges=len(pairs),
        total_visits=int(visits.sum()),
    )
