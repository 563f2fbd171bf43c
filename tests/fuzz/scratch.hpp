// A small initialised project, with a home of its own, for the targets that run whole commands.
#pragma once

#include <cstdlib>

#include "memory/notes/places.hpp"

namespace pmm::fuzz {

struct Scratch {
  fs::path folder;
  fs::path root;

  Scratch() {
    std::string pattern = fs::temp_directory_path() / "pmm-fuzz-XXXXXX";
    folder = fs::canonical(::mkdtemp(pattern.data()));
    root = folder / "project";
    for (const char* name : {"HOME", "CLAUDE_CONFIG_DIR", "PMM_CACHE_DIR", "XDG_STATE_HOME"})
      ::setenv(name, (folder / name).c_str(), 1);
    for (const char* name : {"CLAUDE_PROJECT_DIR", "PMM_TASK"}) ::unsetenv(name);
    replace_file(root / "cart.py", "def total():\n    return total()\n");
    replace_file(root / "CLAUDE.md", "`total` in `cart.py` is exact.\n");
    replace_file(root / ".mental-model/memory/tax.md", "---\ntriggers: [tax]\n---\nTax comes first.\n");
    mark_initialised(Workspace::at(root));
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }
};

}  // namespace pmm::fuzz
