# Script: writes OUTPUT, a source file that holds the files listed in OUTPUT.inputs.
file(READ "${OUTPUT}.inputs" inputs)
string(STRIP "${inputs}" inputs)
set(entries "")
foreach(path IN LISTS inputs)
  file(READ "${path}" hex HEX)
  file(SIZE "${path}" size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" literal "${hex}")
  string(REGEX REPLACE "^/.*/(vendor/[^/]+)$" "\\1" name "${path}")
  string(APPEND entries "    {\"${name}\", {\"${literal}\", ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"support/embedded.hpp\"
static constexpr pmm::EmbeddedFile files[] = {\n${entries}    {}};
std::span<const pmm::EmbeddedFile> pmm::embedded_files() { return {files, std::size(files) - 1}; }
")
