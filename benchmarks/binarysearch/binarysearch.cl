// Each work-item has the first and last key of one range. The one whose range holds the wanted
// key reports its id and that it found it.
kernel void binarySearch(global uint2 *result, global const uint2 *ranges, uint wanted) {
    uint id = get_global_id(0);
    uint2 range = ranges[id];
    if (range.x > wanted || range.y < wanted)
        return;
    result->x = id;
    result->y = 1;
}
