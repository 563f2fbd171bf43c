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
  return fmt::format("{}-{:02}-{:02}", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
}

}  // namespace

std::string pointer_to(const Model& model) {
  return fmt::format("> The project's mental model is in `{}/`: read `{}` there before you start.",
                     model.project_folder, kStateFile);
}

std::string skeleton(const Project& project, const Model& model, std::string_view name) {
  const std::string title = project.options().model_name.value_or(project.root().filename());
  return fmt::format(fmt::runtime(embedded(fmt::format("templates/notes/{}", name))),
                     fmt::arg("project", one_line(title)), fmt::arg("pointer", pointer_to(model)),
                     fmt::arg("today", today()));
}

}  // namespace pmm
