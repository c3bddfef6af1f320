#include "benchmarks/harness.h"

#include <string.h>

enum { GROUP = 256, LINKS = 3, UNREACHED = -1 };

typedef struct {
    cl_int first_edge, edge_count;
} Node;

typedef struct {
    uint32_t count;
    Node *nodes;
    cl_int *edges;
} Graph;

static void add_edge(Graph *graph, uint32_t from, uint32_t to) {
    Node *node = &graph->nodes[from];
    graph->edges[node->first_edge + node->edge_count++] = (cl_int)to;
}

// Nodes start 3, 2 and 4 links in turn, which makes LINKS on average.
static uint32_t source_of(uint32_t link, uint32_t count) {
    static const uint32_t in_turn[3 * LINKS] = {0, 0, 0, 1, 1, 2, 2, 2, 2};
    return at_most(link / (3 * LINKS) * 3 + in_turn[link % (3 * LINKS)], count - 1);
}

// Links each node, in both directions, to random others.
static Graph make_graph(Bench *bench, uint32_t count) {
    uint32_t links = LINKS * count;
    Graph graph = {count, bench_allocate(bench, count * sizeof(Node)),
                   bench_allocate(bench, 2 * sizeof(cl_int) * links)};
    uint32_t *targets = bench_allocate(bench, links * sizeof *targets);
    cl_int *degrees = bench_allocate(bench, count * sizeof *degrees);
    for (uint32_t i = 0; i < links; i++) {
        targets[i] = (source_of(i, count) + 1 + bench_below(bench, count - 1)) % count;
        degrees[source_of(i, count)]++;
        degrees[targets[i]]++;
    }
    for (uint32_t i = 1; i < count; i++)
        graph.nodes[i].first_edge = graph.nodes[i - 1].first_edge + degrees[i - 1];
    for (uint32_t i = 0; i < links; i++) {
        add_edge(&graph, source_of(i, count), targets[i]);
        add_edge(&graph, targets[i], source_of(i, count));
    }
    return graph;
}

static void search(Bench *bench, const Graph *graph, cl_int *costs) {
    cl_int *queue = bench_allocate(bench, graph->count * sizeof *queue);
    for (uint32_t head = 0, tail = 1; head < tail; head++) {
        Node node = graph->nodes[queue[head]];
        for (cl_int i = node.first_edge; i < node.first_edge + node.edge_count; i++) {
            cl_int neighbour = graph->edges[i];
            if (costs[neighbour] == UNREACHED) {
                costs[neighbour] = costs[queue[head]] + 1;
                queue[tail++] = neighbour;
            }
        }
    }
}

static bool run(Bench *bench, uint32_t count) {
    Graph graph = make_graph(bench, count);
    size_t cost_bytes = count * sizeof(cl_int);
    cl_int *expected = memset(bench_allocate(bench, cost_bytes), UNREACHED, cost_bytes);
    expected[0] = 0;
    char *marks = bench_allocate(bench, count);

    cl_mem nodes = bench_buffer(bench, CL_MEM_READ_ONLY, count * sizeof(Node), graph.nodes);
    cl_mem edges = bench_buffer(bench, CL_MEM_READ_ONLY, cost_bytes * 2 * LINKS, graph.edges);
    cl_mem next = bench_buffer(bench, CL_MEM_READ_WRITE, count, marks);
    marks[0] = 1;
    cl_mem frontier = bench_buffer(bench, CL_MEM_READ_WRITE, count, marks);
    cl_mem visited = bench_buffer(bench, CL_MEM_READ_WRITE, count, marks);
    cl_mem costs = bench_buffer(bench, CL_MEM_READ_WRITE, cost_bytes, expected);
    cl_mem go_on = bench_buffer(bench, CL_MEM_READ_WRITE, 1, NULL);

    Range range = {{round_up(count, GROUP)}, {GROUP}};
    uint32_t levels = 0;
    do {
        bench_write(bench, go_on, 1, &(char){0});
        LAUNCH(bench, "BFS_1", range, BUFFER(nodes), BUFFER(edges), BUFFER(frontier), BUFFER(next),
               BUFFER(visited), BUFFER(costs), INTEGER(count));
        LAUNCH(bench, "BFS_2", range, BUFFER(frontier), BUFFER(next), BUFFER(visited),
               BUFFER(go_on), INTEGER(count));
    } while (*(char *)bench_read(bench, go_on, 1) && ++levels < count);

    search(bench, &graph, expected);
    return bench_same("costs", bench_read(bench, costs, cost_bytes), expected, cost_bytes);
}

const Benchmark benchmark = {2, 1 << 24, 1, run};
