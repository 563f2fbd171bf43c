// Boxes and arrows, as Mermaid or Graphviz source.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"

namespace pmm {

class Diagram {
 public:
  enum class Style { plain, subject, test };

  /// Holds `--limit` boxes, or as many as stay readable, and states how many more were offered.
  explicit Diagram(const Arguments& arguments);
  /// Whether `--format` asks for a diagram.
  static bool is_wanted(const Arguments& arguments) { return arguments.find("format").value_or("text") != "text"; }

  /// Boxes are known by their labels, so offer the most important first. Returns whether the diagram has the box.
  bool box(const std::string& label, Style style = Style::plain);
  /// Left out unless both boxes are there.
  void arrow(const std::string& from, const std::string& to, const std::string& label = {});

  std::string text() const;

 private:
  struct Box {
    std::string label;
    Style style;
  };
  std::string mermaid(const std::vector<Box>& boxes) const;
  std::string dot(const std::vector<Box>& boxes) const;

  bool is_dot_;
  std::size_t limit_;
  std::vector<Box> boxes_;
  std::map<std::string, std::size_t> places_;  ///< Of every box offered.
  std::map<std::pair<std::size_t, std::size_t>, std::string> arrows_;
};

}  // namespace pmm
