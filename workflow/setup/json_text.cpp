#include "workflow/setup/json_text.hpp"

#include <optional>
#include <vector>

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

/// The path of the parent, and the last key.
std::pair<std::string_view, std::string> parent_and_key(std::string_view path) {
  const std::size_t dot = path.rfind('.');
  return {path.substr(0, dot == std::string_view::npos ? 0 : dot), std::string(path.substr(dot + 1))};
}

/// The white space that starts the line which holds `offset`.
std::string indentation_at(std::string_view text, std::size_t offset) {
  const std::size_t start = text.rfind('\n', offset) + 1;
  return std::string(text.substr(start, text.find_first_not_of(" \t", start) - start));
}

}  // namespace

/// Where an object or an array, and each of its children, stands in a valid text.
struct JsonText::Container {
  struct Child {
    std::size_t start = 0;
    std::size_t value = 0;  ///< After the key, if there is one.
    std::size_t end = 0;
    std::string key;
  };

  std::size_t open;
  std::size_t close;
  std::vector<Child> children;

  Container(std::string_view text, std::size_t bracket) : open(bracket), close(bracket) {
    const auto next = [&](std::size_t at) { return text.find_first_not_of(kSpace, at); };
    for (close = next(open + 1); text[close] != '}' && text[close] != ']';) {
      Child child{.start = close, .value = close};
      if (text[open] == '{') {
        const std::size_t key_end = end_of_json_string(text, child.start);
        child.key = parse_json(text.substr(child.start, key_end - child.start)).get<std::string>();
        child.value = next(next(key_end) + 1);
      }
      const char first = text[child.value];
      child.end = first == '"'                   ? end_of_json_string(text, child.value)
                  : first == '{' || first == '[' ? Container(text, child.value).close + 1
                                                 : text.find_first_of(",]} \t\r\n", child.value);
      close = next(child.end);
      if (text[close] == ',') close = next(close + 1);
      children.push_back(std::move(child));
    }
  }

  /// Of a repeated key, parsers take the last.
  std::optional<std::size_t> find(std::string_view key) const {
    for (std::size_t index = children.size(); index-- > 0;)
      if (children[index].key == key) return index;
    return std::nullopt;
  }
};

JsonText::JsonText(std::string text, std::string_view name) : text_(std::move(text)) {
  if (trim(without_bom(text_)).empty()) text_ = "{}\n";
  value_ = parse_json(text_);
  if (value_.is_object()) return;
  try {
    std::ignore = nlohmann::json::parse(text_);
  } catch (const Json::exception& malformed) {
    // The rest of the message quotes the text, which may hold a key.
    const std::string_view message = malformed.what();
    const std::string_view cause = message.substr(0, message.find("; last read"));
    fail("{} is not valid JSON: {}", name, cause.substr(cause.find("] ") + 2));
  }
  fail("{} must hold one JSON object, at most {} deep and with at most {} keys in each", name, kMaxJsonDepth,
       kMaxJsonMembers);
}

void JsonText::add(std::string_view path, const Json& value) {
  const auto [parent, key] = parent_and_key(path);
  const Container container = container_at(parent);
  // A member that is null counts as absent.
  if (const auto index = container.find(key)) {
    splice(container.children[*index].value, container.children[*index].end, dump(value));
  } else {
    insert(container, dump(key) + ": ", value);
  }
}

void JsonText::append(std::string_view path, const Json& element) { insert(container_at(path), "", element); }

void JsonText::erase(std::string_view path) {
  if (at(path).is_null()) return;
  const auto [parent, key] = parent_and_key(path);
  const Container container = container_at(parent);
  cut(container, container.find(key).value());
}

void JsonText::erase_element(std::string_view path, const Json& element) {
  const Json& array = at(path);
  for (std::size_t index = array.is_array() ? array.size() : 0; index-- > 0;)
    if (array[index] == element) return cut(container_at(path), index);
}

JsonText::Container JsonText::container_at(std::string_view path) const {
  Container container(text_, text_.find('{'));
  for (const std::string_view key : split(path, '.'))
    container = Container(text_, container.children[container.find(key).value()].value);
  return container;
}

void JsonText::insert(const Container& container, const std::string& label, const Json& value) {
  const std::string line_end = text_.contains("\r\n") ? "\r\n" : "\n";
  const Container top = container_at("");
  std::string step = top.children.empty() ? "" : indentation_at(text_, top.children.front().start);
  if (step.empty()) step = "  ";
  const auto laid_out = [&](const std::string& lead) {
    if (!lead.contains("\n")) return lead + label + dump(value);
    const std::string indented = value.dump(static_cast<int>(step.size()), step.front());
    return formatted("{}{}{}", lead, label, joined(lines_of(indented), lead));
  };

  if (container.children.empty()) {
    const std::string lead = line_end + indentation_at(text_, container.open);
    return splice(container.open + 1, container.close, laid_out(lead + step) + lead);
  }
  const Container::Child& last = container.children.back();
  const std::size_t lead = text_.find_last_not_of(kSpace, last.start - 1) + 1;
  splice(last.end, last.end, "," + laid_out(text_.substr(lead, last.start - lead)));
}

void JsonText::cut(const Container& container, std::size_t index) {
  const std::vector<Container::Child>& children = container.children;
  if (index > 0) return splice(children[index - 1].end, children[index].end, "");
  if (children.size() > 1) return splice(children[0].start, children[1].start, "");
  splice(container.open + 1, container.close, "");
}

void JsonText::splice(std::size_t start, std::size_t end, std::string_view replacement) {
  text_.replace(start, end - start, replacement);
  value_ = Json::parse(text_);
}

}  // namespace pmm
