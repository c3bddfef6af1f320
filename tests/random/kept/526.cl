// kernel526: 1 dimensions, offset 0 0 0, groups 1 1 1 of 3 1 1
DEFINE_PASS(pass526, uint)
kernel void kernel526(global uint *restrict out, global uint *board, global uint *totals,
    global const uint *restrict in, constant uint *table, global uint *twin, local uint *own,
    uint a, long b, char c, Record record) {
  local uint tile[3u];
  local uint counters[3];
  board += GROUP * 3u;
  uint t = 0;
  DECLARE(3, 1, 1)
  uint lid = ITEM, s = 0, hidden = in[64 + lid];
  global uint *mine = out + 16 * (GROUP * ITEMS + lid);
  uint i0 = 0, i1 = 0, i2 = 0, i3 = 0, j0 = 0, j1 = 0, j2 = 0, j3 = 0;
  long v0 = (long)((long)0x48f87842fd5cf36aUL) ^ (long)((long)(in[(GROUP + 0) & 63]));
  int v1 = (int)((int)0x80000000UL) ^ (int)((int)(in[(lid + 1) & 63]));
  uint v2 = (uint)((uint)0xffffffffUL) ^ (uint)((uint)(in[(lid + 2) & 63]));
  uint v3 = (uint)((uint)0x1UL) ^ (uint)((uint)(in[(lid + 3) & 63]));
  int v4 = (int)((int)0x1UL) ^ (int)((int)(in[(lid + 4) & 63]));
  char v5 = (char)((char)0x1UL) ^ (char)((char)(in[(lid + 5) & 63]));
  uint v6 = (uint)((uint)0x38UL) ^ (uint)((uint)(in[(lid + 6) & 63]));
  int array[5] = {(int)((int)0x0UL), convert_int(v2), (int)((int)0x3fe33d17UL), convert_int(v4)};
  Record mixed = {convert_int(v5), convert_int(v2), {1, convert_int(v6)}, 5};
  BEGIN
  tile[lid] = in[lid & 63]; own[lid] = lid;
  if (lid == 0) counters[0] = counters[1] = counters[2] = 0;
  SYNC;
  for (j0 = 4; j0 > 0; j0 >>= 1) {
    ((global int *)mine)[((uint)mixed.v.z) & 7] = ((int)((int)0x0UL));
    if ((((((convert_uint(v0)) & 1) != 0) || ((convert_char(v0)) <= (convert_char(v0)))) && (((char)j2) != (convert_char(v0)))) && (((((convert_uint(v0)) & 1) != 0) || (((char)(get_num_groups(0) + get_global_offset(1) + get_work_dim())) <= (convert_char(v0)))) || ((((uint)j2) & 3) <= 1))) { mine[0] = ((uint)(convert_uint2(((uint2)((uint)0x526f198bUL)))).s0); FINISH; } }
  for (j0 = 4; j0 > 0; j0 >>= 1) {
    if ((((long)((ulong)((long)(get_num_groups(1) + get_global_offset(0) + get_work_dim())) - (ulong)((long)c))) > (popcount((convert_long(v3)))))) {
      if (((convert_ushort(v6)) < ((ushort)mixed.v.z))) {
        v6 = (convert_uint(v3)); } } else {
      own[lid] += ((uint)i2);
      if ((((char)((convert_char(v3)) ^ ((char)i1))) <= ((char)get_local_id(3)))) {
        v4 ^= (rotate(((int)i0), ((int)steps[convert_int(v0) & 7])));
        ((global char *)mine)[((uint)tile[(convert_uint(v4)) % 3u]) & 7] = ((char)((convert_char(v5)) / (char)(((convert_uint(v0)) | 1) & ~2)));
        v2 = ((uint)((short)(convert_uint(v5)) * (char)(convert_uint(v2)) + (int)(((uint)b) & 0xffff))); }
      if (((((uint)((uint2)((uint)v2)).s1) & 1) != 0)) {
        array[(convert_uint(v4)) % 5] = ((ushort)(((ushort)a) >> ((ushort)mixed.l)));
        v5 ^= (convert_char(v6)); } else {
        v3 ^= ((uint)(get_num_groups(2) + get_global_offset(2) + get_work_dim()));
        v4 = ((int)tile[((uint)((convert_uint(v6)) ^ ((uint)(get_num_groups(1) + get_global_offset(1) + get_work_dim())))) % 3u]);
        v5 = ((char)((convert_char(v1)) % (char)((((char)get_local_id(1)) | (char)2) & (char)(~4)))); } }
    v1 ^= (convert_int(v1));
    v2 = ((uint)((uint)(((global uint *)mine)[((uint)i1) & 7]) * (uint)((uint)tile[(convert_uint(v0)) % 3u]))); }
  SYNC;
  ulong sum = mixed.c + (ulong)mixed.l + mixed.h[0] + mixed.h[1] + mixed.h[2] + mixed.u + as_uint(mixed.v);
  for (int i = 0; i < 5; i++) sum = sum * 3 + array[i];
  sum = sum * 3 + v0;
  sum = sum * 3 + v1;
  sum = sum * 3 + v2;
  sum = sum * 3 + v3;
  sum = sum * 3 + v4;
  sum = sum * 3 + v5;
  sum = sum * 3 + v6;
  sum += (ulong)tile[lid] + own[lid] + counters[lid % 3];
  mine[14] ^= sum; mine[15] = (ulong)sum >> 32;
  END(KEEP(v0) KEEP(v1) KEEP(v2) KEEP(v3) KEEP(v4) KEEP(v5) KEEP(v6) )
}
