# The tree-sitter runtime and grammars, built from the C sources in their makers' npm packages.

pmm_npm_package(tree-sitter 0.25.1 07aeba8dd71630e7e72b2d4ca3bd2680c3471824100cc5ebff44e78a6ed0b6d3)
set(runtime "${folder}/vendor/tree-sitter/lib")
install(FILES "${runtime}/src/unicode/LICENSE" DESTINATION "${CMAKE_INSTALL_DOCDIR}/licenses" RENAME icu)
add_library(tree_sitter STATIC)
target_include_directories(tree_sitter SYSTEM PUBLIC "${runtime}/include")
target_compile_options(tree_sitter PRIVATE -O3 -DNDEBUG -w)
pmm_parser_source(tree_sitter runtime "${runtime}/src/lib.c")

add_library(tree_sitter_grammars STATIC)
target_compile_options(tree_sitter_grammars PRIVATE -O2 -g0 -DNDEBUG -w)

# The remaining arguments are the package's folders that hold a grammar.
function(pmm_grammar package version sha256)
  pmm_npm_package(${package} ${version} ${sha256})
  string(REGEX REPLACE ".*tree-sitter-" "" language "${package}")
  foreach(part IN LISTS ARGN)
    file(GLOB sources "${folder}/${part}/parser.c" "${folder}/${part}/scanner.c")
    foreach(source IN LISTS sources)
      pmm_parser_source(tree_sitter_grammars ${language} "${source}")
    endforeach()
  endforeach()
endfunction()

pmm_grammar(tree-sitter-bash 0.25.1 d4b2819508ea97cb8953fff7e304a610d443007bd395c8f03a15de9a8ae4a6f9 src)
pmm_grammar(tree-sitter-c 0.24.1 8e9ecd7687665d2fa1b3c07fbd1f4380b7d285850d6954629e2156e1b757451e src)
pmm_grammar(tree-sitter-c-sharp 0.24.0 8077a5ccc21f071ee92444dce678bd9a1f2908e5d4c4bd3d63f395c5316f81fe src)
pmm_grammar(tree-sitter-cpp 0.23.4 615d152f70e7a6bed8f15a93c3c0c264c40dc71c1b6a1445646fff9439e776bc src)
pmm_grammar(tree-sitter-go 0.25.0 f7265544d6b297797dc3675c02b76fb182c177ce29fda10ac1f36e9ab33fd90e src)
pmm_grammar(tree-sitter-java 0.23.5 6b6c1b62605f9d8bb80efd2ebe5951a87b182faafa3eeb67c460a667818551b6 src)
pmm_grammar(tree-sitter-javascript 0.25.0 6214ce23d03aba525ba8edd6ca7caf365c969f2c2dbfc353e376ca54507ffb92 src)
pmm_grammar(@tree-sitter-grammars/tree-sitter-kotlin 1.1.0
            28916be3fdb0487dbd4fd0ea62281f969f15cab2bf13132ceb18d2fb167aa697 src)
pmm_grammar(tree-sitter-objc 3.0.2 80aef8ca93c152de27e019a7a2eca394dfba36159f4e953bf39749eb9c96a3ab src)
pmm_grammar(tree-sitter-php 0.24.2 fdd22530d3845540ba74a1199d3f67204a608c99994bb423645d3f0cfdaead94 php/src)
pmm_grammar(tree-sitter-python 0.25.0 63b76b3fa8181fd79eaad4abcdb21e2babcb504dbfc7710a89934fa456d26096 src)
pmm_grammar(tree-sitter-ruby 0.23.1 1f0f0c100e31ddf650962ebb1f1fb8420bdbabccd49582f6e731ea7478db639d src)
pmm_grammar(tree-sitter-rust 0.24.0 4248da0b9ea40fec13ef010822e7b92a9d1ebdf74f6f2733539b1dbbb086c5bb src)
pmm_grammar(tree-sitter-swift 0.7.1 abd89284f1b0f1375ba5efaa9ddf99ad4b16ac91fc7751ef10c5f013cca06f8c src)
pmm_grammar(tree-sitter-typescript 0.23.2 0fdf63c35930a75885145d75ee63cb879da2d49db9bfe454bd8e60b08ba778a1
            typescript/src tsx/src)

pmm_train_parsers(tree_sitter tree_sitter_grammars)
