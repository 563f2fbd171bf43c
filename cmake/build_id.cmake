# Script: writes OUTPUT, a source file with the version and a hash of the files listed in OUTPUT.inputs.
file(READ "${OUTPUT}.inputs" inputs)
string(STRIP "${inputs}" inputs)
foreach(path IN LISTS inputs)
  file(MD5 "${path}" hash)
  string(MD5 id "${id}${hash}")
endforeach()
file(WRITE "${OUTPUT}" "extern const char pmm_version[] = \"${VERSION}\";\nextern const char pmm_build_id[] = \"${id}\";\n")
