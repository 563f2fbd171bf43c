# Completion for pmm. The program itself knows its commands, their options and the project's symbols.
function __pmm_offers
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l partial (commandline --current-token --cut-at-cursor)
    set -g __pmm_offered (pmm __complete $words[2..-1] "$partial" 2>/dev/null)
    set -q __pmm_offered[1]
end
complete --command pmm --condition __pmm_offers --no-files --arguments '$__pmm_offered'
