#include "memory/notes/skeletons.hpp"

#include <ctime>

#include "support/embedded.hpp"
#include "support/text.hpp"

namespace pmm {

namespace {

std::string today() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  ::localtime_r(&now, &parts);
  return formatted("{}-{:02}-{:02}", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
}

}  // namespace

std::string pointer_to(const Model& model) {
  return formatted("> The project's mental model is in `{}/`: read `{}` there before you start.", model.project_folder,
                   kStateFile);
}

std::string skeleton(const Project& project, const Model& model, std::string_view name) {
  const std::string title = project.options().model_name.value_or(project.root().filename());
  // A template has these as {0}, {1} and {2}.
  const std::string heading = one_line(title);
  const std::string pointer = pointer_to(model);
  const std::string date = today();
  return formatted_with(embedded(formatted("templates/notes/{}", name)), std::make_format_args(heading, pointer, date));
}

}  // namespace pmm
