// One pass of a bitonic sorting network. Each work-item puts one pair of keys in order.
kernel void bitonicSort(global uint *keys, uint stage, uint pass, uint direction) {
    uint id = get_global_id(0);
    uint distance = 1 << (stage - pass);
    uint left = id % distance + (id / distance) * 2 * distance;
    uint right = left + distance;
    uint a = keys[left];
    uint b = keys[right];

    uint ascending = direction;
    if ((id / (1 << stage)) % 2 == 1)
        ascending = 1 - ascending;

    uint greater, lesser;
    if (a > b) {
        greater = a;
        lesser = b;
    } else {
        greater = b;
        lesser = a;
    }
    if (ascending) {
        keys[left] = lesser;
        keys[right] = greater;
    } else {
        keys[left] = greater;
        keys[right] = lesser;
    }
}
