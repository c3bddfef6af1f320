// One level of a breadth-first search, in two kernels.
typedef struct {
    int first_edge, edge_count;
} Node;

// Each node of the frontier marks its unvisited neighbours for the next one.
kernel void BFS_1(global const Node *restrict nodes, global const int *restrict edges,
                  global char *restrict frontier, global char *restrict next,
                  global const char *restrict visited, global int *restrict costs, int count) {
    int id = get_global_id(0);
    if (id < count && frontier[id]) {
        frontier[id] = 0;
        for (int i = nodes[id].first_edge; i < nodes[id].first_edge + nodes[id].edge_count; i++) {
            int neighbour = edges[i];
            if (!visited[neighbour]) {
                costs[neighbour] = costs[id] + 1;
                next[neighbour] = 1;
            }
        }
    }
}

// The marked nodes become the frontier.
kernel void BFS_2(global char *restrict frontier, global char *restrict next,
                  global char *restrict visited, global char *restrict go_on, int count) {
    int id = get_global_id(0);
    if (id < count && next[id]) {
        frontier[id] = 1;
        visited[id] = 1;
        *go_on = 1;
        next[id] = 0;
    }
}
