#include <yaml-cpp/yaml.h>

#include "engine/prose/markdown.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::size_t kMaxBytes = 64 << 10;
/// Aliases let a few lines of YAML stand for an endless or enormous value.
constexpr int kMaxValues = 10'000;
constexpr int kMaxDepth = 16;

Json to_json(const YAML::Node& node, int depth, int& values) {
  if (depth > kMaxDepth || ++values > kMaxValues) throw YAML::Exception(node.Mark(), "too large or too deep");
  if (node.IsScalar()) return node.Scalar();
  Json value = node.IsMap() ? Json::object() : node.IsSequence() ? Json::array() : Json("");
  for (const auto& entry : node) {
    if (node.IsMap()) {
      value[entry.first.Scalar()] = to_json(entry.second, depth + 1, values);
    } else {
      value.push_back(to_json(entry, depth + 1, values));
    }
  }
  return value;
}

void emit(YAML::Emitter& out, const Json& value) {
  if (!value.is_structured()) {
    out << (value.is_string() ? value.get<std::string>() : value.dump());
    return;
  }
  out << (value.is_object() ? YAML::BeginMap : YAML::BeginSeq);
  for (const auto& entry : value.items()) {
    if (value.is_object()) out << entry.key();
    emit(out, entry.value());
  }
  out << (value.is_object() ? YAML::EndMap : YAML::EndSeq);
}

/// The key of a `key: value` line; empty for any other line.
std::string_view key_of(std::string_view line) {
  const std::size_t colon = line.find(':');
  const std::string_view key = trim(line.substr(0, colon));
  return colon == std::string_view::npos || key.find_first_of(" #`") != std::string_view::npos ? "" : key;
}

void read_fields(std::string_view yaml, FrontMatter& front) {
  try {
    if (yaml.size() > kMaxBytes) throw YAML::Exception({}, "larger than 64 kB");
    int values = 0;
    if (Json fields = to_json(YAML::Load(std::string(yaml)), 0, values); fields.is_object())
      front.fields = std::move(fields);
  } catch (const YAML::Exception& failure) {
    front.error = formatted("line {}: {}", failure.mark.line + 2, failure.msg);
    for (const std::string_view line : lines_of(yaml.substr(0, kMaxBytes)))
      if (!key_of(line).empty()) front.fields[std::string(key_of(line))] = trim(line.substr(line.find(':') + 1));
  }
}

const Json* find_field(const Json& fields, std::string_view key) {
  if (const auto found = fields.find(std::string(key)); found != fields.end()) return &*found;
  const auto metadata = fields.find("metadata");
  return metadata == fields.end() ? nullptr : find_field(*metadata, key);
}

}  // namespace

std::string FrontMatter::text(std::string_view key) const {
  const Json* value = find_field(fields, key);
  return value != nullptr && value->is_string() ? value->get<std::string>() : "";
}

std::vector<std::string> FrontMatter::list(std::string_view key) const {
  std::vector<std::string> items;
  if (const Json* value = find_field(fields, key); value != nullptr && value->is_array()) {
    for (const Json& item : *value)
      if (item.is_string()) items.push_back(item.get<std::string>());
  }
  const std::string joined = text(key);
  for (const std::string_view item : split(joined, ','))
    if (!trim(item).empty()) items.emplace_back(trim(item));
  return items;
}

FrontMatter parse_front_matter(std::string_view source) {
  const auto offset = [&](std::string_view part) { return static_cast<std::uint32_t>(part.data() - source.data()); };
  FrontMatter front{.end = offset(without_bom(source))};
  if (!without_bom(source).starts_with("---")) return front;
  const std::vector<std::string_view> lines = lines_of(without_bom(source));
  if (lines.size() < 2 || trim(lines[0]) != "---") return front;

  const auto is_fence = [](std::string_view line) { return line.starts_with("---") && trim(line) == "---"; };
  const auto fence = std::find_if(lines.begin() + 1, lines.end(), is_fence);
  if (fence == lines.end()) {
    if (!key_of(lines[1]).empty()) front.error = "no closing `---`";
    return front;
  }
  // Without a key, the dashes are two horizontal rules with text between them.
  const auto has_key = [](std::string_view line) { return !key_of(line).empty(); };
  if (fence != lines.begin() + 1 && std::none_of(lines.begin(), fence, has_key)) return front;

  front.lines = static_cast<std::uint32_t>(fence - lines.begin() + 1);
  front.end = fence + 1 == lines.end() ? static_cast<std::uint32_t>(source.size()) : offset(fence[1]);
  read_fields(source.substr(offset(lines[1]), offset(*fence) - offset(lines[1])), front);
  return front;
}

std::string format_front_matter(const Json& fields) {
  YAML::Emitter out;
  emit(out, fields);
  return formatted("---\n{}\n---\n", out.c_str());
}

}  // namespace pmm
