typedef struct {
    float latitude, longitude;
} Record;

// Each record's distance from one place.
kernel void NearestNeighbor(global const Record *records, global float *distances, int count,
                            float latitude, float longitude) {
    int id = get_global_id(0);
    if (id < count) {
        float north = latitude - records[id].latitude;
        float east = longitude - records[id].longitude;
        distances[id] = sqrt(north * north + east * east);
    }
}
