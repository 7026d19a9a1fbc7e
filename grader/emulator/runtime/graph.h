/* Graphs: work that is kept, with what must come before it. */
#ifndef CUGRADE_EMULATOR_GRAPH_H
#define CUGRADE_EMULATOR_GRAPH_H

#include "emulator/runtime/stream.h"

struct node {
    void *handle;
    struct graph *graph;
    size_t number; /* in its graph */
    struct work work;
    LIST(struct node *) dependencies;
};

struct graph {
    struct pool pool;
    LIST(struct node *) nodes;
    unsigned users; /* the program's handle, and the clones and ready graphs that share its work */
    struct graph *original; /* of a clone */
};

/* graph.c */
struct graph *graph_create(void);
void graph_release(struct graph *graph);
struct node *graph_add(struct graph *graph, struct work work, struct node *const *dependencies,
                       size_t count);
/* Returns whether the dependency is new. */
bool node_depend(struct node *node, struct node *dependency);
/* With a copy of its data. */
struct work work_kept(struct pool *pool, struct work work);

/* ready_graph.c: what cudaGraphInstantiate makes. Later changes of the graph do not reach it. */
struct ready_graph;
/* NULL if the graph has a cycle. */
struct ready_graph *ready_graph_create(struct graph *graph);
/* As a node of another graph, which then owns it. The work's data is at `ready`. */
struct work ready_graph_work(struct ready_graph *const *ready);
enum status ready_graph_set_work(void *handle, const void *node, struct work work);

#endif
