#compdef pmm
# Completion for pmm. The program itself knows its commands, their options and the project's symbols.
_pmm() {
  local -a offers
  offers=(${(f)"$(pmm __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  offers=(${${${offers//:/\\:}%$'\t'}/$'\t'/:})
  _describe pmm offers || _files
}
if [[ $funcstack[1] == _pmm ]]; then _pmm "$@"; else compdef _pmm pmm; fi
