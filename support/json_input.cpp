#include "support/json_input.hpp"

#include <vector>

#include "support/text.hpp"

namespace pmm {
namespace {

/// The parser takes any depth, but copying and printing a value recurse.
bool is_within_limits(std::string_view text) {
  std::vector<std::size_t> members;
  for (std::size_t at = 0; at < text.size();) {
    const char byte = text[at];
    at = byte == '"' ? end_of_json_string(text, at) : at + 1;
    if (byte == '{' || byte == '[') members.push_back(0);
    if (members.empty()) continue;
    if (members.size() > kMaxJsonDepth || (byte == ':' && ++members.back() > kMaxJsonMembers)) return false;
    if (byte == '}' || byte == ']') members.pop_back();
  }
  return true;
}

}  // namespace

std::size_t end_of_json_string(std::string_view text, std::size_t start) {
  for (std::size_t at = start + 1; at < text.size(); at += text[at] == '\\' ? 2 : 1)
    if (text[at] == '"') return at + 1;
  return text.size();
}

Json parse_json(std::string_view text) {
  return is_within_limits(text) ? Json::parse(text, nullptr, false) : Json(Json::value_t::discarded);
}

const Json& value_at(const Json& json, std::string_view path) {
  static const Json absent;
  const Json* value = &json;
  for (const std::string_view key : split(path, '.')) {
    const auto found = value->find(std::string(key));
    if (found == value->end()) return absent;
    value = &*found;
  }
  return *value;
}

const std::string& text_at(const Json& json, std::string_view path) {
  static const std::string absent;
  const Json& value = value_at(json, path);
  return value.is_string() ? value.get_ref<const std::string&>() : absent;
}

double number_at(const Json& json, std::string_view path) {
  const Json& value = value_at(json, path);
  return value.is_number() ? value.get<double>() : 0;
}

bool flag_at(const Json& json, std::string_view path) { return value_at(json, path) == true; }

}  // namespace pmm
