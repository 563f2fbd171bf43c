#include "engine/syntax.hpp"

#include <tree_sitter/api.h>

#include "grammars/languages.hpp"
#include "harness/repo.hpp"

namespace pmm::test {
namespace {

using Shape = std::vector<std::array<std::uint32_t, 6>>;

void add_by_cursor(TSTreeCursor& cursor, Shape& shape) {
  const TSNode node = ts_tree_cursor_current_node(&cursor);
  const char* field = ts_tree_cursor_current_field_name(&cursor);
  shape.push_back({syntax_id(ts_node_type(node)), field != nullptr ? syntax_id(field) : 0, ts_node_start_byte(node),
                   ts_node_end_byte(node), ts_node_start_point(node).row + 1, ts_node_descendant_count(node)});
  if (!ts_tree_cursor_goto_first_child(&cursor)) return;
  do {
    add_by_cursor(cursor, shape);
  } while (ts_tree_cursor_goto_next_sibling(&cursor));
  ts_tree_cursor_goto_parent(&cursor);
}

void check_against_cursor(const TSLanguage* grammar, std::string_view text) {
  const Syntax syntax(grammar, text);
  Shape flat;
  for (const FlatNode& node : syntax.nodes())
    flat.push_back({node.type, node.field, node.start, node.end, node.line, node.size});

  TSParser* parser = ts_parser_new();
  ts_parser_set_language(parser, grammar);
  TSTreeCursor cursor =
      ts_tree_cursor_new(ts_tree_root_node(ts_parser_parse_string(parser, nullptr, text.data(), text.size())));
  Shape walked;
  add_by_cursor(cursor, walked);
  ts_parser_delete(parser);
  const bool same = flat == walked;
  CHECK(same);
}

}  // namespace

TEST_CASE("A long text, which gets the dense parse table, parses as with the stock one", "[languages][syntax]") {
  const Source prelude = preludes_of("python").at(0);
  std::string text;
  while (text.size() < 400'000) text += prelude.text;
  check_against_cursor(language_for(prelude.path)->grammar(), text + "def broken(:");
}

TEST_CASE("The flat tree is what tree-sitter's cursor sees, also of broken text", "[languages][syntax]") {
  for (const Language& language : all_languages())
    for (const Source& prelude : preludes_of(language.name)) {
      INFO(prelude.path);
      const TSLanguage* grammar = language_for(prelude.path)->grammar();
      check_against_cursor(grammar, prelude.text);
      check_against_cursor(grammar, prelude.text.substr(prelude.text.size() / 2, 700));
    }
}

}  // namespace pmm::test
