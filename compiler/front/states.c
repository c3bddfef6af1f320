// Makes barriers in any control flow plainly uniform, by turning the kernel inside out:
//
//     resume: switch (state) { case 0: from the start; case k: from after barrier k; }
//             ... until barrier k: next = k; or until the end: next = 0 ...
//     meet:   agreed = next;  barrier;
//             state = agreed;  if (next != state) trap;  barrier;
//             if (state != 0) goto resume;
//
// Values cross the new edges through private variables, which then become registers again.
#include "compiler/front/steps.h"

#include "machine/abi.h"

#include <llvm-c/DebugInfo.h>

typedef struct {
    Llvm *llvm;
    LLVMValueRef kernel;
    GPtrArray *barriers; // state k follows element k - 1
    LLVMValueRef next, state;
} Machine;

static LLVMBasicBlockRef new_block(const Machine *machine) {
    return LLVMAppendBasicBlockInContext(machine->llvm->context, machine->kernel, "");
}

static LLVMBuilderRef build_in(const Machine *machine, LLVMBasicBlockRef block) {
    LLVMPositionBuilderAtEnd(machine->llvm->builder, block);
    LLVMSetCurrentDebugLocation2(machine->llvm->builder, NULL);
    return machine->llvm->builder;
}

// Moves all from `first` on to a new block, which the old one jumps to. There must be no phis.
static LLVMBasicBlockRef split_before(const Machine *machine, LLVMValueRef first) {
    LLVMBasicBlockRef head = LLVMGetInstructionParent(first), tail = new_block(machine);
    LLVMBuilderRef builder = build_in(machine, tail);
    for (LLVMValueRef moved = first, next; moved; moved = next) {
        next = LLVMGetNextInstruction(moved);
        LLVMInstructionRemoveFromParent(moved);
        LLVMInsertIntoBuilder(builder, moved);
    }
    LLVMBuildBr(build_in(machine, head), tail);
    return tail;
}

static void replace_exit(const Machine *machine, LLVMValueRef exit, uint32_t state,
                         LLVMBasicBlockRef meet) {
    llvm_build_before(machine->llvm, exit);
    LLVMBuildStore(machine->llvm->builder, llvm_word(machine->llvm, state), machine->next);
    LLVMBuildBr(machine->llvm->builder, meet);
    LLVMInstructionEraseFromParent(exit);
}

// Traps on the line of the barrier that `state` names, and goes on at `after`.
static void build_traps(const Machine *machine, LLVMValueRef state, LLVMBasicBlockRef after) {
    Llvm *llvm = machine->llvm;
    LLVMValueRef address = LLVMConstIntToPtr(
        llvm_word(llvm, LE1_TRAP_BARRIER), LLVMPointerTypeInContext(llvm->context, SPACE_PRIVATE));
    LLVMValueRef choice = LLVMBuildSwitch(llvm->builder, state, after, machine->barriers->len);
    for (unsigned i = 0; i < machine->barriers->len; i++) {
        LLVMBasicBlockRef trap = new_block(machine);
        LLVMAddCase(choice, llvm_word(llvm, i + 1), trap);
        LLVMValueRef store = LLVMBuildStore(build_in(machine, trap), llvm_word(llvm, 0), address);
        LLVMSetVolatile(store, true);
        LLVMInstructionSetDebugLoc(store, LLVMInstructionGetDebugLoc(machine->barriers->pdata[i]));
        LLVMBuildBr(llvm->builder, after);
    }
}

static void build_meeting(const Machine *machine, LLVMBasicBlockRef meet,
                          LLVMBasicBlockRef resume) {
    Llvm *llvm = machine->llvm;
    LLVMTypeRef nothing = LLVMVoidTypeInContext(llvm->context);
    LLVMValueRef agreed = LLVMAddGlobalInAddressSpace(LLVMGetGlobalParent(machine->kernel),
                                                      llvm->word, "__le1_agreed", SPACE_LOCAL);
    LLVMSetInitializer(agreed, LLVMGetUndef(llvm->word));
    LLVMSetAlignment(agreed, 4);
    LLVMBasicBlockRef diverged = new_block(machine), checked = new_block(machine),
                      end = new_block(machine);

    LLVMBuilderRef builder = build_in(machine, meet);
    LLVMValueRef next = LLVMBuildLoad2(builder, llvm->word, machine->next, "");
    LLVMBuildStore(builder, next, agreed);
    llvm_build_call(llvm, BARRIER_PRIMITIVE, nothing, 0, NULL);
    LLVMValueRef state = LLVMBuildLoad2(builder, llvm->word, agreed, "");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntNE, next, state, ""), diverged, checked);

    build_in(machine, diverged);
    LLVMValueRef has_ended = LLVMBuildIsNull(builder, next, "");
    build_traps(machine, LLVMBuildSelect(builder, has_ended, state, next, ""), checked);

    build_in(machine, checked);
    llvm_build_call(llvm, BARRIER_PRIMITIVE, nothing, 0, NULL);
    LLVMBuildStore(builder, state, machine->state);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, state, ""), end, resume);
    LLVMBuildRetVoid(build_in(machine, end));
}

// Gives the kernel an entry block with all its variables and nothing else. Returns the old one.
static LLVMBasicBlockRef add_entry(Machine *machine, LLVMBasicBlockRef resume) {
    Llvm *llvm = machine->llvm;
    LLVMBasicBlockRef start = LLVMGetEntryBasicBlock(machine->kernel);
    LLVMBuilderRef builder =
        build_in(machine, LLVMInsertBasicBlockInContext(llvm->context, start, ""));
    for (LLVMValueRef each = LLVMGetFirstInstruction(start), next; each; each = next) {
        next = LLVMGetNextInstruction(each);
        if (LLVMIsAAllocaInst(each)) {
            LLVMInstructionRemoveFromParent(each);
            LLVMInsertIntoBuilder(builder, each);
        }
    }
    machine->next = LLVMBuildAlloca(builder, llvm->word, "");
    machine->state = LLVMBuildAlloca(builder, llvm->word, "");
    LLVMBuildStore(builder, llvm_word(llvm, 0), machine->state);
    LLVMBuildBr(builder, resume);
    return start;
}

void front_barriers_to_states(Llvm *llvm, LLVMValueRef kernel) {
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    g_autoptr(GPtrArray) barriers = llvm_calls_of(module, BARRIER_PRIMITIVE);
    if (!barriers->len)
        return;
    Machine machine = {llvm, kernel, barriers};

    // The first run removes the phis, and the second the values that cross the new cuts.
    llvm_run_passes(module, "reg2mem");
    for (unsigned i = 0; i < barriers->len; i++)
        split_before(&machine, barriers->pdata[i]);
    llvm_run_passes(module, "reg2mem");
    g_autoptr(GPtrArray) returns = g_ptr_array_new();
    EACH_INSTRUCTION (instruction, kernel)
        if (LLVMIsAReturnInst(instruction))
            g_ptr_array_add(returns, instruction);

    LLVMBasicBlockRef resume = new_block(&machine), meet = new_block(&machine);
    LLVMBasicBlockRef start = add_entry(&machine, resume);
    LLVMValueRef state = LLVMBuildLoad2(build_in(&machine, resume), llvm->word, machine.state, "");
    LLVMValueRef choice = LLVMBuildSwitch(llvm->builder, state, start, barriers->len);
    for (unsigned i = 0; i < barriers->len; i++) {
        LLVMBasicBlockRef after = LLVMGetInstructionParent(barriers->pdata[i]);
        LLVMValueRef jump = LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(after)));
        replace_exit(&machine, jump, i + 1, meet);
        LLVMAddCase(choice, llvm_word(llvm, i + 1), after);
    }
    for (unsigned i = 0; i < returns->len; i++)
        replace_exit(&machine, returns->pdata[i], 0, meet);
    build_meeting(&machine, meet, resume);
    for (unsigned i = 0; i < barriers->len; i++)
        LLVMInstructionEraseFromParent(barriers->pdata[i]);
    llvm_run_passes(module, "function(mem2reg,adce)");
}
