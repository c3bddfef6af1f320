// Needleman-Wunsch. The score matrix has a border row and column; the rest is cut into blocks, and
// a launch fills one anti-diagonal of blocks, a group to each.
#define BLOCK 16

// Fills the cell at row y and column x of the block, both counted from its border.
void fill_cell(local int *scores, local const int *substitutions, int y, int x, int penalty) {
    int diagonal = scores[(y - 1) * (BLOCK + 1) + x - 1] + substitutions[(y - 1) * BLOCK + x - 1];
    int left = scores[y * (BLOCK + 1) + x - 1] - penalty;
    int up = scores[(y - 1) * (BLOCK + 1) + x] - penalty;
    scores[y * (BLOCK + 1) + x] = max(diagonal, max(left, up));
}

void fill_block(global const int *all_substitutions, global int *all_scores, local int *scores,
                local int *substitutions, int columns, int penalty, int block_y, int block_x) {
    int id = get_local_id(0);
    int corner = block_y * BLOCK * columns + block_x * BLOCK;

    if (id == 0)
        scores[0] = all_scores[corner];
    for (int y = 0; y < BLOCK; y++)
        substitutions[y * BLOCK + id] = all_substitutions[corner + (y + 1) * columns + id + 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    scores[(id + 1) * (BLOCK + 1)] = all_scores[corner + (id + 1) * columns];
    barrier(CLK_LOCAL_MEM_FENCE);
    scores[id + 1] = all_scores[corner + id + 1];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int m = 0; m < BLOCK; m++) {
        if (id <= m)
            fill_cell(scores, substitutions, m - id + 1, id + 1, penalty);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int m = BLOCK - 2; m >= 0; m--) {
        if (id <= m)
            fill_cell(scores, substitutions, BLOCK - id, id + BLOCK - m, penalty);
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int y = 0; y < BLOCK; y++)
        all_scores[corner + (y + 1) * columns + id + 1] = scores[(y + 1) * (BLOCK + 1) + id + 1];
}

// A diagonal of `length` blocks that starts at the left edge.
kernel void nw_kernel1(global const int *all_substitutions, global int *all_scores,
                       local int *scores, local int *substitutions, int columns, int penalty,
                       int length) {
    int group = get_group_id(0);
    fill_block(all_substitutions, all_scores, scores, substitutions, columns, penalty,
               length - 1 - group, group);
}

// A diagonal of `length` blocks that starts at the bottom edge.
kernel void nw_kernel2(global const int *all_substitutions, global int *all_scores,
                       local int *scores, local int *substitutions, int columns, int penalty,
                       int length) {
    int group = get_group_id(0);
    int blocks = (columns - 1) / BLOCK;
    fill_block(all_substitutions, all_scores, scores, substitutions, columns, penalty,
               blocks - 1 - group, blocks - length + group);
}
