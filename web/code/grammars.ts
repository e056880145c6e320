import type { Grammar } from './scan.ts'

/** Pharo's syntax, and Tonel's. Strings and comments may be unclosed, as they are mid-stream. */
const SMALLTALK: Grammar = [
  [/\$./suy, 'string'],
  [/"[^"]*"?/y, 'comment'],
  [/'[^']*'?/y, 'string'],
  [/#{1,2}(?:'[^']*'?|[\p{L}_][\p{L}\d_:]*|[-+*/\\~<>=@%|&?,!]+)|#(?=[([])/uy, 'literal'],
  [/\d+r[\dA-Z]+(?:\.[\dA-Z]+)?|\d+(?:\.\d+)?(?:e-?\d+|s\d*)?/y, 'literal'],
  [/:=|\^/y, 'keyword'],
  [/[\p{L}_][\p{L}\d_]*:(?!=)/uy, 'selector'],
  [/:[\p{L}_][\p{L}\d_]*/uy, 'variable'],
  // Temporaries open a line or a block; anywhere else a bar is the binary message.
  [/\|(?<=(?:^|[[|])[ \t]*\|)(?:[ \t]*[\p{L}_][\p{L}\d_]*\b)+[ \t]*\|/muy, 'variable'],
  [/(?:self|super|thisContext|thisProcess|true|false|nil)(?![\p{L}\d_])/uy, 'keyword'],
  [/\p{Lu}[\p{L}\d_]*/uy, 'class'],
  [/[\p{L}_][\p{L}\d_]*/uy],
]

const KEYWORDS =
  'async await break case catch class const continue def do done elif else enum esac export extends false False fi fn for from func function if import in interface let new nil None null return self static struct switch then this throw true True try type undefined var void while yield'

const COMMON: Grammar = [
  [/"(?:\\.|[^"\\\n])*"(?=:)/y, 'selector'],
  [/"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|`[^`]*`?/y, 'string'],
  [/\d[\w.]*/y, 'literal'],
  [new RegExp(`(?:${KEYWORDS.replaceAll(' ', '|')})\\b`, 'y'), 'keyword'],
  [/[A-Z]\w*/y, 'class'],
  [/\w+(?=\()/y, 'selector'],
  [/\w+/y],
]

/** Each rule takes a whole line. */
const DIFF: Grammar = [
  [/(?:diff |index |--- |\+\+\+ |\\).*/y, 'comment'],
  [/@@.*/y, 'selector'],
  [/\+.*/y, 'added'],
  [/-.*/y, 'removed'],
  [/.+/y],
]

const FAMILIES: [string, Grammar][] = [
  ['diff patch udiff', DIFF],
  ['smalltalk st pharo tonel ston squeak', SMALLTALK],
  [
    'js jsx mjs javascript ts tsx typescript json jsonc java c h cpp cs go rust rs kotlin swift',
    [[/\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/y, 'comment'], ...COMMON],
  ],
  ['sh bash zsh shell python py ruby rb yaml yml toml', [[/(?<!\S)#.*/y, 'comment'], ...COMMON]],
]

export function grammarFor(language: string): Grammar | undefined {
  return FAMILIES.find(([names]) => names.split(' ').includes(language.toLowerCase()))?.[1]
}
