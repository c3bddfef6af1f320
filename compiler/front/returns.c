// Clang returns a struct as one value: the callee loads it and the caller stores it, member by
// member. That would take a register for each word, so large ones are copied in memory instead.
#include "compiler/front/steps.h"

#include "compiler/lower/lower.h"

bool front_is_large_aggregate(LLVMTypeRef type) {
    enum { MOST_WORDS = 32 };
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind) &&
           lower_word_count(type) > MOST_WORDS;
}

// The caller frees the array.
static GPtrArray *users_of(LLVMValueRef value) {
    GPtrArray *users = g_ptr_array_new();
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        g_ptr_array_add(users, LLVMGetUser(use));
    return users;
}

// Where an aggregate value lies for as long as it is in use.
typedef struct {
    LLVMValueRef address;
    unsigned alignment;
} Home;

static Home home_of_member(Llvm *llvm, LLVMTargetDataRef layout, Home whole, LLVMTypeRef type,
                           unsigned member) {
    unsigned offset = LLVMOffsetOfElement(layout, type, member) | whole.alignment;
    return (Home){LLVMBuildStructGEP2(llvm->builder, type, whole.address, member, ""),
                  offset & -offset};
}

// Makes the stores of `value` and of its members read its home, and erases what is then unused.
static void read_from_home(Llvm *llvm, LLVMTargetDataRef layout, LLVMValueRef value, Home home) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!front_is_large_aggregate(type)) {
        llvm_build_before(llvm, value);
        LLVMValueRef load = LLVMBuildLoad2(llvm->builder, type, home.address, "");
        LLVMSetAlignment(load, home.alignment);
        llvm_replace(value, load);
        return;
    }
    g_autoptr(GPtrArray) users = users_of(value);
    for (unsigned i = 0; i < users->len; i++) {
        LLVMValueRef user = users->pdata[i];
        llvm_build_before(llvm, user);
        if (LLVMIsAExtractValueInst(user) && LLVMGetNumIndices(user) == 1 &&
            LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            read_from_home(llvm, layout, user,
                           home_of_member(llvm, layout, home, type, *LLVMGetIndices(user)));
        } else if (LLVMIsAStoreInst(user) && !LLVMGetVolatile(user)) {
            LLVMBuildMemCpy(llvm->builder, LLVMGetOperand(user, 1), LLVMGetAlignment(user),
                            home.address, home.alignment,
                            llvm_word(llvm, LLVMStoreSizeOfType(layout, type)));
            LLVMInstructionEraseFromParent(user);
        }
    }
    if (!LLVMGetFirstUse(value))
        LLVMInstructionEraseFromParent(value);
}

static void extend_lifetime(LLVMValueRef variable) {
    g_autoptr(GPtrArray) users = users_of(variable);
    for (unsigned i = 0; i < users->len; i++)
        if (llvm_calls_any(users->pdata[i], "llvm.lifetime."))
            LLVMInstructionEraseFromParent(users->pdata[i]);
}

// Clang loads an aggregate only to return it, from a variable that only the callee writes.
void front_copy_returns(Llvm *llvm, LLVMModuleRef module) {
    g_autoptr(GPtrArray) loads = g_ptr_array_new();
    EACH_FUNCTION (function, module)
        EACH_INSTRUCTION (load, function)
            if (LLVMIsALoadInst(load) && LLVMIsAAllocaInst(LLVMGetOperand(load, 0)) &&
                front_is_large_aggregate(LLVMTypeOf(load)))
                g_ptr_array_add(loads, load);
    for (unsigned i = 0; i < loads->len; i++) {
        LLVMValueRef load = loads->pdata[i];
        Home home = {LLVMGetOperand(load, 0), LLVMGetAlignment(load)};
        extend_lifetime(home.address);
        read_from_home(llvm, LLVMGetModuleDataLayout(module), load, home);
    }
}
