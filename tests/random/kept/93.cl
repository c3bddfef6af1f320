// kernel93: 1 dimensions, offset 16 0 0, groups 1 1 1 of 8 1 1
kernel void kernel93(global uint *restrict out, global uint *board, global uint *totals,
    global const uint *restrict in, constant uint *table, global uint *twin, local uint *own,
    uint a, long b, char c, Record record) {
  board += GROUP * 8u;
  uint t = 0;
  DECLARE(8, 1, 1)
  uint lid = ITEM, s = 0, hidden = in[64 + lid];
  global uint *mine = out + 16 * (GROUP * ITEMS + lid);
  uint i0 = 0, i1 = 0, i2 = 0, i3 = 0, j0 = 0, j1 = 0, j2 = 0, j3 = 0;
  int v0 = (int)((int)0x80000000UL) ^ (int)((int)(in[(GROUP + 0) & 63]));
  uint v1 = (uint)((uint)0x0UL) ^ (uint)((uint)(in[(lid + 1) & 63]));
  ushort v2 = (ushort)((ushort)0x122UL) ^ (ushort)((ushort)(in[(lid + 2) & 63]));
  uint v3 = (uint)((uint)0x0UL) ^ (uint)((uint)(in[(lid + 3) & 63]));
  ushort v4 = (ushort)((ushort)0x9d3bUL) ^ (ushort)((ushort)(in[(lid + 4) & 63]));
  uchar v5 = (uchar)((uchar)0x25UL) ^ (uchar)((uchar)(in[(lid + 5) & 63]));
  uint v6 = (uint)((uint)0x7fffffffUL) ^ (uint)((uint)(in[(GROUP + 6) & 63]));
  long array[5] = {(long)((long)0xffffffffffffffffUL), convert_long(v1), (long)((long)0x13943b5c7a40ad9fUL), convert_long(v3)};
  Record mixed = {convert_long(v4), convert_long(v4), {1, convert_long(v4)}, 5};
  BEGIN
  v2 ^= ((ushort)((uint)((ushort)a) * (uint)((ushort)c)));
  for (j0 = 4; j0 > 0; j0 >>= 1) {
    for (i1 = 0; i1 < 2 + 0; i1++) {
      for (i2 = 0; i2 < (((uint)((short)(convert_uint(v6)) * (char)((int)get_local_id(3)) + (int)((convert_uint(v0)) & 0xffff))) & 3); i2++) {
        if ((((convert_uint(v4)) & 1) != 0)) break;
        array[((uint)((long)b)) % 5] = ((int)((convert_int(v1)) / (int)64));
        if ((((uint)((uint2)((uint)v2)).s0) < (((global const uint *)in)[((uint)record.h[2]) & 31])) && ((((uint)(((uint)i1) % (uint)(((convert_uint(v4)) | (uint)2) & (uint)(~4)))) & 3) < 1)) { mine[0] = ((uint)((int)array[((uint)mixed.l) % 5])); FINISH; } }
      if ((lid < (convert_uint(v6)) % (8u + 2)) && ((((uint)((uint)0x400UL)) & 1) != 0)) { mine[0] = ((uint)lid); FINISH; } }
    v3 = ((uint)((uint)((uint)((uint)0xffffffd5UL)) + (uint)(convert_uint(v6))));
    if ((((convert_ulong(v6)) <= (convert_ulong(v6))) && ((convert_ushort(v6)) <= ((ushort)(get_num_groups(0) + get_global_offset(2) + get_work_dim()))))) {
      v5 = (convert_uchar(v4)); } }
  i0 = ((uint)lid) & 3; do {
    v4 ^= ((ushort)get_global_id(0));
    ((global uint *)mine)[((uint)(((uint)((uint)((uint)b) - (uint)((uint)j1))) | ((uint)((((uint)lid) < (convert_uint(v1))) ? ((uint)((uint)0x0UL)) : ((uint)get_local_id(1)))))) & 7] = ((uint)get_global_id(0)); } while (i0-- > 0);
  for (i0 = 0; i0 < 2 + 0; i0++) {
    if ((get_local_id(2) == 3)) {
      v1 = ((uint)((uint)(convert_uint(v4)) + (uint)(convert_uint(v6)))); }
    if (((convert_uint(v4)) >= (convert_uint(v1)))) break;
    if (((convert_short(v0)) > (convert_short(v3)))) continue; };
  ulong sum = mixed.c + (ulong)mixed.l + mixed.h[0] + mixed.h[1] + mixed.h[2] + mixed.u + as_uint(mixed.v);
  for (int i = 0; i < 5; i++) sum = sum * 3 + array[i];
  sum = sum * 3 + v0;
  sum = sum * 3 + v1;
  sum = sum * 3 + v2;
  sum = sum * 3 + v3;
  sum = sum * 3 + v4;
  sum = sum * 3 + v5;
  sum = sum * 3 + v6;
  mine[14] ^= sum; mine[15] ^= sum >> 32;
  END(KEEP(v0) KEEP(v1) KEEP(v2) KEEP(v3) KEEP(v4) KEEP(v5) KEEP(v6) )
}
