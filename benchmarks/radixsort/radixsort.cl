// One pass of a radix sort, in five kernels. Keys come in blocks of RADIX, and a table has a row
// for each block with an entry for each digit: first its count, at last where its keys go.
#define RADIX 256

kernel void histogram(global const uint *keys, global uint *counts, uint shift,
                      local uint *counters) {
    uint id = get_global_id(0);
    uint local_id = get_local_id(0);
    counters[local_id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&counters[(keys[id] >> shift) % RADIX]);
    barrier(CLK_LOCAL_MEM_FENCE);
    counts[id] = counters[local_id];
}

// Leaves in sums[i] the total of the values of work-items 0 to i, and returns that of those
// before this one.
uint scan(local uint *sums, uint value) {
    uint id = get_local_id(0);
    sums[id] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = value;
    for (uint distance = 1; distance < get_local_size(0); distance *= 2) {
        if (id >= distance)
            sum = sums[id] + sums[id - distance];
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[id] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return id == 0 ? 0 : sums[id - 1];
}

kernel void ScanArraysdim2(global uint *offsets, global const uint *counts, local uint *sums,
                           global uint *totals) {
    uint block = get_global_id(0);
    uint digit = get_global_id(1);
    offsets[block * RADIX + digit] = scan(sums, counts[block * RADIX + digit]);
    if (block == 0)
        totals[digit] = sums[get_local_size(0) - 1];
}

kernel void ScanArraysdim1(global uint *starts, global const uint *totals, local uint *sums) {
    uint digit = get_global_id(0);
    starts[digit] = scan(sums, totals[digit]);
}

kernel void FixOffset(global const uint *starts, global uint *offsets) {
    uint block = get_global_id(0);
    uint digit = get_global_id(1);
    offsets[block * RADIX + digit] += starts[digit];
}

kernel void permute(global const uint *keys, global const uint *offsets, uint shift,
                    local ushort *next, global uint *sorted) {
    uint block = get_global_id(0);
    uint row = get_local_id(0) * RADIX;
    for (uint digit = 0; digit < RADIX; digit++)
        next[row + digit] = offsets[block * RADIX + digit];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = 0; i < RADIX; i++) {
        uint key = keys[block * RADIX + i];
        uint digit = (key >> shift) % RADIX;
        uint place = next[row + digit];
        sorted[place] = key;
        next[row + digit] = place + 1;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
