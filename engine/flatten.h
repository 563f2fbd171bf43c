// The two things that need the runtime's own structures: copying a tree into an array, and a faster parse table.
#ifndef PMM_ENGINE_FLATTEN_H
#define PMM_ENGINE_FLATTEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct TSLanguage;
struct TSTree;

struct FlatNode {
  uint32_t type;
  uint32_t field;
  uint32_t start;
  uint32_t end;
  uint32_t line;
  uint32_t end_line;
  uint32_t size;         // Of its subtree, itself included: the next sibling is this far ahead.
  uint32_t parent : 29;  // How far back the parent is.
  uint32_t named : 1;
  uint32_t comment : 1;
  uint32_t broken : 1;  // An error, or a token that the parser made up.
};

// What each of a grammar's symbols becomes.
struct FlatSymbol {
  uint32_t type;
  bool named;
  bool comment;
};

// `nodes` has room for the root's descendant count. The last of `symbols` stands for errors.
// Returns the tree's depth, or 0 if memory ran out.
uint32_t pmm_flatten(const struct TSTree* tree, const struct FlatSymbol* symbols, uint32_t symbol_count,
                     const uint32_t* fields, struct FlatNode* nodes);

// A copy of the grammar in which every parse state has a full row of actions. Most states have only a list, which the
// parser searches at each step. It lives in `memory`, of `pmm_dense_size` bytes.
size_t pmm_dense_size(const struct TSLanguage* grammar);
const struct TSLanguage* pmm_make_dense(const struct TSLanguage* grammar, void* memory);

#ifdef __cplusplus
}
#endif

#endif
