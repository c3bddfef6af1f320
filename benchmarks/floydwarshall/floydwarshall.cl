// Pass k: work-item (x, y) sees whether the way from y to x is shorter through node k.
kernel void floydWarshallPass(global uint *distances, global uint *through, uint nodes, uint k) {
    uint x = get_global_id(0);
    uint y = get_global_id(1);
    uint direct = distances[y * nodes + x];
    uint detour = distances[y * nodes + k] + distances[k * nodes + x];
    if (detour < direct) {
        distances[y * nodes + x] = detour;
        through[y * nodes + x] = k;
    }
}
