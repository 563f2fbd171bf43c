// This reads the pinned runtime's own structures, because its cursor would cost several times as much.
// A test holds the result to what the cursor gives.
#include "engine/flatten.h"

#include <stdlib.h>
#include <string.h>
#include <tree_sitter/api.h>

#include <../src/language.h>
#include <../src/subtree.h>
#include <../src/tree.h>

typedef struct {
  const Subtree* next;
  const Subtree* end;
  const TSSymbol* aliases;
  const TSFieldMapEntry* fields;
  const TSFieldMapEntry* fields_end;
  uint32_t position;  // Among the children that the grammar's rule counts.
  uint32_t owner;     // The nearest visible node.
  TSFieldId field;    // A hidden node passes its field on to its children.
  bool visible;
} Level;

static Level open_level(const TSLanguage* language, Subtree tree, uint32_t owner, TSFieldId field, bool visible) {
  Level level = {.next = ts_subtree_children(tree), .owner = owner, .field = field, .visible = visible};
  level.end = level.next + tree.ptr->child_count;
  level.aliases = ts_language_alias_sequence(language, tree.ptr->production_id);
  ts_language_field_map(language, tree.ptr->production_id, &level.fields, &level.fields_end);
  return level;
}

static TSFieldId field_of_next(const Level* level) {
  for (const TSFieldMapEntry* entry = level->fields; entry < level->fields_end; ++entry)
    if (!entry->inherited && entry->child_index == level->position) return entry->field_id;
  return level->field;
}

uint32_t pmm_flatten(const TSTree* tree, const struct FlatSymbol* symbols, uint32_t symbol_count,
                     const uint32_t* fields, struct FlatNode* nodes) {
  uint32_t capacity = 256;
  Level* levels = malloc(capacity * sizeof *levels);
  if (!levels) return 0;
  Level* level = levels;
  *level = (Level){.next = &tree->root, .end = &tree->root + 1};
  uint32_t count = 0, byte = 0, line = 1, depth = 1, deepest = 1;

  for (;;) {
    if (level->next == level->end) {
      if (level == levels) break;
      if (level->visible) nodes[level->owner].size = count - level->owner, --depth;
      --level;
      continue;
    }
    const Subtree child = *level->next++;
    TSSymbol alias = 0;
    TSFieldId field = 0;
    if (!ts_subtree_extra(child)) {
      if (level->aliases) alias = level->aliases[level->position];
      field = field_of_next(level);
      ++level->position;
    }

    const bool visible = alias || ts_subtree_visible(child) || level == levels;
    const bool leaf = ts_subtree_child_count(child) == 0;
    uint32_t owner = level->owner;
    if (visible || leaf) {
      const Length padding = ts_subtree_padding(child), size = ts_subtree_size(child);
      const uint32_t start = byte + padding.bytes, start_line = line + padding.extent.row;
      if (leaf) byte = start + size.bytes, line = start_line + size.extent.row;
      if (visible) {
        const TSSymbol symbol = alias ? alias : ts_subtree_symbol(child);
        const struct FlatSymbol* known = &symbols[symbol < symbol_count ? symbol : symbol_count - 1];
        nodes[count] = (struct FlatNode){
            .type = known->type,
            .field = fields[field],
            .start = start,
            .end = start + size.bytes,
            .line = start_line,
            // A node that takes in its final newline does not reach into the next line.
            .end_line = start_line + size.extent.row - (size.extent.row > 0 && size.extent.column == 0),
            .size = 1,
            .parent = count - owner,
            .named = known->named,
            .comment = known->comment,
            .broken = symbol == ts_builtin_sym_error || ts_subtree_missing(child),
        };
        owner = count++;
      }
    }
    if (leaf) continue;

    if (visible && ++depth > deepest) deepest = depth;
    if (++level == levels + capacity) {
      Level* grown = realloc(levels, sizeof *levels * capacity * 2);
      if (!grown) {
        deepest = 0;
        break;
      }
      levels = grown, level = grown + capacity, capacity *= 2;
    }
    *level = open_level(tree->language, child, owner, visible ? 0 : field, visible);
  }
  free(levels);
  return deepest;
}

size_t pmm_dense_size(const TSLanguage* grammar) {
  return sizeof *grammar + sizeof(uint16_t) * grammar->state_count * grammar->symbol_count;
}

const TSLanguage* pmm_make_dense(const TSLanguage* grammar, void* memory) {
  memset(memory, 0, pmm_dense_size(grammar));
  // An older grammar's structure ends before the fields that version 15 added.
  TSLanguage* dense = memcpy(memory, grammar, grammar->abi_version < 15 ? offsetof(TSLanguage, name) : sizeof *grammar);
  uint16_t* table = (uint16_t*)(dense + 1);
  const size_t width = grammar->symbol_count;
  memcpy(table, grammar->parse_table, sizeof *table * width * grammar->large_state_count);
  for (size_t state = grammar->large_state_count; state < grammar->state_count; ++state) {
    const uint16_t* list =
        &grammar->small_parse_table[grammar->small_parse_table_map[state - grammar->large_state_count]];
    for (unsigned groups = *list++; groups > 0; --groups) {
      const uint16_t action = *list++;
      for (unsigned count = *list++; count > 0; --count) table[state * width + *list++] = action;
    }
  }
  dense->parse_table = table;
  dense->large_state_count = grammar->state_count;
  return dense;
}
