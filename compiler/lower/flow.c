// One function's blocks, phis and branches.
#include "compiler/lower/lowering.h"

typedef struct {
    LLVMBasicBlockRef source;
    IrBlock *first, *last; // an instruction may become several blocks
    unsigned visited;      // successors, by the walk that orders the nodes
} Node;

typedef struct {
    Lowering *lowering;
    GHashTable *nodes;    // by LLVM's block
    GHashTable *by_last;  // by their last IrBlock
    GPtrArray *postorder; // of the reachable nodes
    IrBlock *exit;
    Words results; // the exit's phis
} Flow;

static Node *node_of(const Flow *flow, LLVMBasicBlockRef block) {
    return g_hash_table_lookup(flow->nodes, block);
}

static unsigned successor_count(const Node *node) {
    return LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(node->source));
}

static LLVMBasicBlockRef successor(const Node *node, unsigned index) {
    return LLVMGetSuccessor(LLVMGetBasicBlockTerminator(node->source), index);
}

static Node *add_node(Flow *flow, LLVMBasicBlockRef block) {
    Node *node = ARENA_NEW(flow->lowering->scratch, Node, 1);
    node->source = block;
    g_hash_table_insert(flow->nodes, block, node);
    return node;
}

static void order_nodes(Flow *flow) {
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    g_ptr_array_add(path, add_node(flow, LLVMGetEntryBasicBlock(flow->lowering->source)));
    while (path->len) {
        Node *node = path->pdata[path->len - 1];
        if (node->visited == successor_count(node)) {
            g_ptr_array_add(flow->postorder, g_ptr_array_steal_index(path, path->len - 1));
            continue;
        }
        LLVMBasicBlockRef next = successor(node, successor_count(node) - ++node->visited);
        if (!node_of(flow, next))
            g_ptr_array_add(path, add_node(flow, next));
    }
}

static IrOdds odds_of(const Lowering *lowering, LLVMValueRef branch) {
    enum { NEARLY = 16 };
    LLVMValueRef weights = LLVMGetMetadata(branch, llvm_metadata_kind(lowering->llvm, "prof"));
    if (!weights)
        return IR_ODDS_UNKNOWN;
    unsigned count = LLVMGetMDNodeNumOperands(weights);
    uint64_t if_true = LLVMConstIntGetZExtValue(LLVMGetOperand(weights, count - 2));
    uint64_t if_false = LLVMConstIntGetZExtValue(LLVMGetOperand(weights, count - 1));
    return if_true > NEARLY * if_false   ? IR_ODDS_NEARLY_ALWAYS
           : if_false > NEARLY * if_true ? IR_ODDS_NEARLY_NEVER
                                         : IR_ODDS_UNKNOWN;
}

static void lower_terminator(const Flow *flow, const Node *node, LLVMValueRef terminator) {
    Lowering *lowering = flow->lowering;
    if (LLVMIsABranchInst(terminator)) {
        IrBlock *if_true = node_of(flow, successor(node, 0))->first;
        IrBlock *if_false = node_of(flow, successor(node, successor_count(node) - 1))->first;
        if (if_true == if_false) {
            ir_jump(&lowering->at, if_true);
            return;
        }
        IrValue *condition = lower_value(lowering, LLVMGetCondition(terminator))[0];
        ir_branch(&lowering->at, condition, if_true, if_false)->number =
            odds_of(lowering, terminator);
        return;
    }
    Words results = NULL;
    if (LLVMIsAUnreachableInst(terminator))
        lower_trap(lowering, LE1_TRAP_UNREACHABLE);
    else if (!LLVMIsAReturnInst(terminator))
        lower_unsupported(lowering, terminator);
    else if (LLVMGetNumOperands(terminator))
        results = lower_operand(lowering, terminator, 0);
    ir_jump(&lowering->at, flow->exit);
    for (uint32_t i = 0; i < lowering->function->result_count; i++)
        ir_append_arg(flow->results[i], results ? results[i] : number(lowering, 0));
}

static Words new_phis(Lowering *lowering, IrBlock *block, uint32_t count, uint32_t place) {
    Words phis = ARENA_NEW(lowering->scratch, IrValue *, count);
    for (uint32_t i = 0; i < count; i++) {
        phis[i] = ir_phi(block);
        phis[i]->place = place;
    }
    return phis;
}

static void lower_node(const Flow *flow, Node *node) {
    Lowering *lowering = flow->lowering;
    lowering->at = (IrCursor){.block = node->first};
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(node->source); instruction;
         instruction = LLVMGetNextInstruction(instruction)) {
        lowering->at.place = lower_place(lowering, instruction);
        LLVMTypeRef type = LLVMTypeOf(instruction);
        if (LLVMIsAPHINode(instruction)) {
            Words phis =
                new_phis(lowering, node->first, lower_word_count(type), lowering->at.place);
            if (type == LLVMInt1TypeInContext(lowering->llvm->context))
                phis[0]->zeros = ~1U;
            g_hash_table_insert(lowering->values, instruction, phis);
        } else if (LLVMIsATerminatorInst(instruction)) {
            lower_terminator(flow, node, instruction);
        } else {
            g_hash_table_insert(lowering->values, instruction,
                                lower_operation(lowering, instruction));
        }
    }
    node->last = lowering->at.block;
    g_hash_table_insert(flow->by_last, node->last, node);
}

static LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block) {
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != block)
        i++;
    return LLVMGetIncomingValue(phi, i);
}

static void fill_phis(const Flow *flow, const Node *node) {
    Lowering *lowering = flow->lowering;
    for (LLVMValueRef phi = LLVMGetFirstInstruction(node->source); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        Words phis = lower_value(lowering, phi);
        uint32_t count = lower_word_count(LLVMTypeOf(phi));
        LIST_EACH (IrBlock *, predecessor, node->first->predecessors) {
            const Node *from = g_hash_table_lookup(flow->by_last, predecessor);
            Words words = lower_value(lowering, incoming_from(phi, from->source));
            for (uint32_t i = 0; i < count; i++)
                ir_append_arg(phis[i], words[i]);
        }
    }
}

static void lower_parameters(Lowering *lowering) {
    IrFunction *function = lowering->function;
    Words words = ARENA_NEW(lowering->scratch, IrValue *, function->parameter_count);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        words[i] = ir_add(&lowering->at, IR_PARAMETER, 0, NULL);
        words[i]->number = i;
    }
    for (unsigned i = 0; i < LLVMCountParams(lowering->source); i++) {
        LLVMValueRef parameter = LLVMGetParam(lowering->source, i);
        if (lowering->source != lowering->kernel) {
            g_hash_table_insert(lowering->values, parameter, words);
            words += lower_word_count(LLVMTypeOf(parameter));
        } else if (LLVMGetFirstUse(parameter)) {
            g_hash_table_insert(lowering->values, parameter, lower_kernel_argument(lowering, i));
        }
    }
}

void lower_body(Lowering *lowering, LLVMValueRef source, IrFunction *function) {
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_last = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) postorder = g_ptr_array_new();
    lowering->source = source;
    lowering->function = function;
    lowering->values = values;
    lowering->entry = (IrCursor){function->blocks.items[0], NULL, lower_place(lowering, NULL)};
    lowering->at = lowering->entry;
    lower_parameters(lowering);

    Flow flow = {lowering, nodes, by_last, postorder};
    order_nodes(&flow);
    for (unsigned i = postorder->len; i--;)
        ((Node *)postorder->pdata[i])->first = ir_block_new(function);
    flow.exit = ir_block_new(function);
    flow.results = new_phis(lowering, flow.exit, function->result_count, lowering->entry.place);
    for (unsigned i = postorder->len; i--;)
        lower_node(&flow, postorder->pdata[i]);
    for (unsigned i = 0; i < postorder->len; i++)
        fill_phis(&flow, postorder->pdata[i]);
    ir_jump(&lowering->entry, node_of(&flow, LLVMGetEntryBasicBlock(source))->first);
    lowering->at.block = flow.exit;
    ir_add(&lowering->at, IR_RETURN, function->result_count, flow.results);
}
