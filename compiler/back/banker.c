// A leaf of a class's tree holds by how much its node, in the original order, changes the registers
// in use. Issuing a node early moves that change to the front, into `lent`. An issued node that
// changes nothing stays in the tree until a search for the horizon meets it.
#include "compiler/back/banker.h"

#include <string.h>

enum { ISSUED = -(1 << 28) }; // as a span's `most`

static Span join(Span left, Span right) {
    return (Span){left.total + right.total, MAX(left.most, left.total + right.most)};
}

static void change_leaf(const Banker *banker, Span *tree, uint32_t index, int32_t amount) {
    uint32_t at = banker->leaves + index;
    tree[at].total += amount;
    tree[at].most = banker->is_issued[index] ? ISSUED : tree[at].total;
    for (at /= 2; at; at /= 2)
        tree[at] = join(tree[2 * at], tree[2 * at + 1]);
}

// Takes `amount` more registers from now until node `index`.
static void lend(Banker *banker, RegClass class, uint32_t index, int32_t amount) {
    Account *account = &banker->accounts[class];
    account->lent += amount;
    if (account->tree)
        change_leaf(banker, account->tree, index, -amount);
}

static uint32_t find_horizon(const Banker *banker, RegClass class) {
    const Account *account = &banker->accounts[class];
    uint32_t limit = banker->region->limit[class];
    if (account->live >= limit)
        return 0;
    Span *tree = account->tree;
    while (tree && account->lent + tree[1].most >= (int32_t)limit) {
        int32_t room = (int32_t)limit - account->lent;
        uint32_t at = 1;
        while (at < banker->leaves) {
            bool passes = tree[2 * at].most < room;
            room -= passes * tree[2 * at].total;
            at = 2 * at + passes;
        }
        if (!banker->is_issued[at - banker->leaves])
            return at - banker->leaves;
        change_leaf(banker, tree, at - banker->leaves, 0);
    }
    return banker->region->nodes.count;
}

static void add_growth(Banker *banker, uint32_t index, RegClass class, int32_t amount) {
    banker->grows[index] &= ~(1U << class);
    banker->grows[index] |= ((banker->growth[index][class] += amount) > 0) << class;
}

// Enters a life that takes its register at node `from`.
static void open_life(Banker *banker, const Life *life, uint32_t from) {
    uint32_t count = life->readers.count, last = life->readers.items[count - 1];
    banker->unread[life->id] = (Unread){count, count - 1};
    if (count == 1)
        add_growth(banker, last, life->class, -1);
    Span *leaves = banker->accounts[life->class].tree + banker->leaves;
    leaves[from].total++;
    leaves[last].total--;
}

static void sum_tree(Span *tree, uint32_t leaves) {
    for (uint32_t at = 2 * leaves; at-- > 1;)
        tree[at] = at < leaves ? join(tree[2 * at], tree[2 * at + 1])
                               : (Span){tree[at].total, tree[at].total};
}

Banker banker_new(const Region *region) {
    Arena *arena = region->arena;
    uint32_t count = region->nodes.count, lives[CLASS_COUNT] = {0};
    Banker banker = {region,
                     1U << g_bit_storage(count),
                     .unread = ARENA_NEW(arena, Unread, region->life_count),
                     .growth = arena_allocate(arena, (count + 1) * sizeof *banker.growth),
                     .grows = ARENA_NEW(arena, uint8_t, count + 1),
                     .is_issued = ARENA_NEW(arena, bool, count + 1)};
    for (RegClass class = 0; class < CLASS_COUNT; class ++)
        banker.accounts[class].tree = ARENA_NEW(arena, Span, 2 * banker.leaves);
    LIST_EACH (Life *, life, region->arriving)
        if (life->readers.count) {
            open_life(&banker, life, 0);
            banker.accounts[life->class].live++;
        }
    for (uint32_t index = 0; index < count; index++)
        LIST_EACH (Life *, life, region->nodes.items[index].written_lives)
            if (life->readers.count) {
                open_life(&banker, life, index);
                add_growth(&banker, index, life->class, 1);
                lives[life->class]++;
            }
    for (RegClass class = 0; class < CLASS_COUNT; class ++) {
        Account *account = &banker.accounts[class];
        account->peak = account->live;
        if (lives[class] && account->live + lives[class] >= region->limit[class])
            sum_tree(account->tree, banker.leaves);
        else
            account->tree = NULL;
        account->horizon = find_horizon(&banker, class);
    }
    return banker;
}

void banker_copy(Banker *to, const Banker *from) {
    uint32_t count = from->region->nodes.count;
    for (RegClass class = 0; class < CLASS_COUNT; class ++) {
        Span *tree = to->accounts[class].tree;
        to->accounts[class] = from->accounts[class];
        to->accounts[class].tree = tree;
        if (tree)
            memcpy(tree, from->accounts[class].tree, 2 * sizeof *tree * from->leaves);
    }
    memcpy(to->unread, from->unread, from->region->life_count * sizeof *to->unread);
    memcpy(to->growth, from->growth, count * sizeof *to->growth);
    memcpy(to->grows, from->grows, count * sizeof *to->grows);
    memcpy(to->is_issued, from->is_issued, count * sizeof *to->is_issued);
    to->first_waiting = from->first_waiting;
}

// Notes that node `index` has read `life`. Returns whether the life ended there in the original
// order of the waiting nodes.
static bool read_life(Banker *banker, const Life *life, uint32_t index) {
    Unread *unread = &banker->unread[life->id];
    if (!--unread->count) {
        banker->accounts[life->class].live--;
        return true;
    }
    while (banker->is_issued[life->readers.items[unread->last]])
        unread->last--;
    uint32_t last = life->readers.items[unread->last];
    if (unread->count == 1)
        add_growth(banker, last, life->class, -1);
    if (last < index)
        lend(banker, life->class, last, 1);
    return last < index;
}

void banker_issue(Banker *banker, uint32_t index) {
    const Node *node = &banker->region->nodes.items[index];
    int32_t change[CLASS_COUNT] = {0};
    uint32_t live_before[CLASS_COUNT];
    for (RegClass class = 0; class < CLASS_COUNT; class ++)
        live_before[class] = banker->accounts[class].live;
    banker->is_issued[index] = true;
    while (banker->is_issued[banker->first_waiting])
        banker->first_waiting++;
    uint32_t shortened = 0; // the classes of lives that now end at an earlier node
    LIST_EACH (Life *, life, node->read_lives)
        if (read_life(banker, life, index)) {
            change[life->class]--;
            shortened |= (banker->unread[life->id].count > 0) << life->class;
        }
    LIST_EACH (Life *, life, node->written_lives) {
        change[life->class] += life->readers.count > 0;
        banker->accounts[life->class].live += life->readers.count > 0;
    }
    for (RegClass class = 0; class < CLASS_COUNT; class ++) {
        Account *account = &banker->accounts[class];
        if (change[class])
            lend(banker, class, index, change[class]);
        if (change[class] || shortened >> class & 1 || account->horizon == index)
            account->horizon = find_horizon(banker, class);
        if (is_control(node->instruction))
            account->freed = live_before[class] - MIN(live_before[class], account->live);
        account->peak = MAX(account->peak, account->live);
    }
}
