// Moves each body one time step. A position's w is the body's mass. The group visits all bodies
// a tile at a time, through local memory.
kernel void nbody_sim(global const float4 *positions, global const float4 *velocities, uint bodies,
                      float time_step, float softening, local float4 *tile,
                      global float4 *new_positions, global float4 *new_velocities) {
    uint id = get_global_id(0);
    uint local_id = get_local_id(0);
    uint tile_size = get_local_size(0);
    float4 own = positions[id];
    float4 acceleration = 0.0f;

    for (uint i = 0; i < bodies / tile_size; i++) {
        tile[local_id] = positions[i * tile_size + local_id];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint j = 0; j < tile_size; j++) {
            float4 r = tile[j] - own;
            float inverse = 1.0f / sqrt(r.x * r.x + r.y * r.y + r.z * r.z + softening);
            float pull = tile[j].w * (inverse * inverse * inverse);
            acceleration += pull * r;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    float4 velocity = velocities[id];
    float4 position = own + velocity * time_step + acceleration * 0.5f * time_step * time_step;
    position.w = own.w;
    new_positions[id] = position;
    new_velocities[id] = velocity + acceleration * time_step;
}
