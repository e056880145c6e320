/**
 * What the scripts call at each Tab, so that they never go out of date. It prints a line for each
 * candidate, with a tab before its description, or else `FILES`. No script evaluates those lines.
 */
export const CANDIDATES_COMMAND = 'completion-candidates'
export const FILES = 'files'

const ASK = `pharo-relay ${CANDIDATES_COMMAND}`

const bash = `_pharo_relay() {
  local line
  COMPREPLY=()
  while IFS= read -r line; do
    if [[ $line == ${FILES} ]]; then compopt -o default; else COMPREPLY+=("\${line%%$'\\t'*}"); fi
  done < <(${ASK} --line="\${COMP_LINE:0:COMP_POINT}" --word="$2")
} 2>/dev/null
complete -F _pharo_relay pharo-relay`

const zsh = `_pharo_relay() {
  local line
  local -a found
  for line in \${(f)"$(${ASK} --word="$PREFIX" -- "\${(@Q)words[2,CURRENT-1]}" 2>/dev/null)"}; do
    if [[ $line == ${FILES} ]]; then compset -P '--*='; _files; return; fi
    line=\${line//\\\\/\\\\\\\\}
    found+=("\${\${\${line//:/\\\\:}%$'\\t'}/$'\\t'/:}")
  done
  _describe pharo-relay found
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _pharo_relay pharo-relay`

const fish = `function __pharo_relay
  set -l word (commandline -ct)
  set -l found (${ASK} --word="$word" -- (commandline -opc)[2..] 2>/dev/null)
  if test "$found" = ${FILES}
    __fish_complete_path (string replace -r -- '^--[^=]*=' '' "$word")
  else
    string join -- \\n $found
  end
end
complete -c pharo-relay -f -a '(__pharo_relay)'`

const powershell = `Register-ArgumentCompleter -Native -CommandName pharo-relay -ScriptBlock {
  param($word, $command, $cursor)
  $before = @($command.CommandElements | Select-Object -Skip 1 |
    Where-Object { $_.Extent.EndOffset -lt $cursor } |
    ForEach-Object { if ($_.Value -is [string]) { $_.Value } else { $_.Extent.Text } })
  $start = $word.Trim("'", '"')
  ${ASK} "--word=$start" '--' @before 2>$null | ForEach-Object {
    $value, $about = $_ -split "\`t", 2
    if ($null -eq $about -or -not $value.StartsWith($start, 'OrdinalIgnoreCase')) { return }
    $escaped = [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($value)
    $typed = if ($value -match '^[a-z-][\\w=-]*$') { $value } else { "'$escaped'" }
    [Management.Automation.CompletionResult]::new($typed, $value, 'ParameterValue', "$value $about")
  }
}`

export const SCRIPTS = { bash, zsh, fish, powershell }
export type ShellName = keyof typeof SCRIPTS
