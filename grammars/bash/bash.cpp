// Bash. A script sees the functions of whatever was sourced before it, so all files share one namespace,
// in which a file's own function, and then the nearest, wins.
#include "engine/extractor.hpp"
#include "grammars/common/conventions.hpp"
#include "grammars/languages.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

extern "C" const TSLanguage* tree_sitter_bash();

namespace pmm {
namespace {

Key script_key(std::string_view path) { return combine(hash_of("shell script"), hash_of(name_of(path))); }

/// `specifier` is what a sourced path has after its last variable. The file that ends in it is meant.
Location locate(Surroundings& project, std::string_view importer, std::string_view specifier) {
  if (const std::optional<std::string> beside = join_path(folder_of(importer), specifier);
      beside && project.has_file(*beside))
    return {*beside};
  const std::string_view ending = specifier.substr(std::min(specifier.find_first_not_of("./"), specifier.size()));
  NearestFile nearest(importer);
  for (const Surroundings::Published& script : project.published(script_key(specifier)))
    if (ends_with_path(script.path, ending)) nearest.offer(script.path);
  return nearest.location();
}

class Bash final : public Extractor {
 public:
  using Extractor::Extractor;

 private:
  void visit_file(Node root) override {
    set_home(language().package(""));
    publish(script_key(path()), "");
    if (source().starts_with("#!") && root.last().is("command"_id, "if_statement"_id, "case_statement"_id))
      mark(DefId::file, Symbol::entry);
    visit_children(root);
  }

  ExprId visit(Node node) override {
    switch (node.type()) {
      case "function_definition"_id: {
        const Scope inside =
            enter(define({.kind = Kind::function, .node = node, .name = node["name"_id], .body = node["body"_id]}));
        visit(node["body"_id]);
        break;
      }
      case "command"_id: visit_command(node); break;
      case "declaration_command"_id:
        for (const Node item : node)
          if (item["name"_id] && !in_function())
            define({.kind = node.token("readonly"_id) ? Kind::constant : Kind::variable,
                    .node = node,
                    .name = item["name"_id]});
        visit_children(node);
        break;
      case "variable_name"_id:
        if (node.field() != "name"_id && is_capitalised(node.text())) refer(nonlocal(node.text()), node);
        break;
      default: visit_children(node);
    }
    return ExprId::unknown;
  }

  void visit_command(Node node) {
    const Node program = node["name"_id].first();
    const Node first = node["argument"_id];
    visit_children(node);
    if (is_one_of(program.text(), {"source", "."}) && first) {
      std::string_view path = first.text().substr(0, first.text().find_last_not_of("\"'") + 1);
      path.remove_prefix(path.find_last_of("\"')}") + 1);
      if (path.starts_with('$')) path.remove_prefix(std::min(path.find('/'), path.size()));
      if (!path.empty()) depend(module(path), node, name_of(path));
    } else if (is_one_of(program.text(), {"trap", "time", "run"}) && first) {
      const std::string_view code = unquoted(first);
      refer(nonlocal(code.substr(0, code.find_first_of(" ;")), Space::callable), first);
    }
    if (program.is("word"_id)) call_with(nonlocal(program.text(), Space::callable), program);
  }
};

}  // namespace

void add_bash(Languages& languages) {
  languages.push_back({.name = "bash",
                       .family = "bash",
                       .files = {".sh", ".bash"},
                       .grammar = tree_sitter_bash,
                       .extract = Extractor::run<Bash>,
                       .locate = locate,
                       .members = {.methods_apart = true}});
}

}  // namespace pmm
