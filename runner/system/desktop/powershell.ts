/** The command that runs a script in Windows PowerShell. Encoded, it needs no quoting. */
export function powerShell(script: string): [string, ...string[]] {
  const encoded = Buffer.from(script, 'utf16le').toString('base64')
  return ['powershell.exe', '-NoProfile', '-NonInteractive', '-EncodedCommand', encoded]
}
