// A batch is machines that run the same code, so that one trace serves them all.
#pragma once

#include "dse/sweep/assignment.h"

typedef struct {
    Le1Assignment *assignment;
    Le1Preset preset;
    GArray *machines;
    uint64_t code; // a digest of the images
    bool compiled; // false if they could not be made
    double cost;   // estimated seconds
} Le1Batch;

void le1_batch_free(Le1Batch *batch);

// An array of batches that owns them.
GPtrArray *le1_batches_new(void);

// Appends a batch for each core among the machines, to be compiled.
void le1_batches_by_core(Le1Assignment *assignment, Le1Preset preset, const GArray *machines,
                         GPtrArray *batches);

// Joins one assignment's compiled batches that have the same code, and estimates their costs.
void le1_batches_join(GPtrArray *batches);

// Halves batches whose results would take too much memory, or that would leave threads idle.
void le1_batches_split(GPtrArray *batches, unsigned jobs);

// Gives each batch one of `count` shards, from 0, so that they cost about the same. The answer
// depends only on the batches and their order. The caller frees it.
unsigned *le1_batches_deal(const GPtrArray *batches, unsigned count);

// Makes the assignments want the machines of one shard's batches, and no others.
void le1_batches_keep_shard(const GPtrArray *batches, const unsigned *shards, unsigned shard,
                            GPtrArray *assignments);
