/**
 * The page of the remote's host on which a pull request is opened by hand. Undefined for a remote
 * that is a folder. Any login in the remote's address is left out.
 */
export function compareLink(remoteUrl: string, branch: string, base?: string): string | undefined {
  const site = siteOf(remoteUrl)
  if (!site) return undefined
  const { hostname } = new URL(site)
  if (hostname.includes('gitlab')) {
    const query = new URLSearchParams({ 'merge_request[source_branch]': branch })
    if (base) query.set('merge_request[target_branch]', base)
    return `${site}/-/merge_requests/new?${query}`
  }
  if (hostname === 'bitbucket.org') {
    const query = new URLSearchParams({ source: branch, ...(base && { dest: base }) })
    return `${site}/pull-requests/new?${query}`
  }
  // GitHub's form, which Gitea and Forgejo share.
  const range = (base ? [base, branch] : [branch]).map(encodeURIComponent).join('...')
  return `${site}/compare/${range.replaceAll('%2F', '/')}?expand=1`
}

function siteOf(remoteUrl: string): string | undefined {
  // A host's name has two letters or more, unlike a drive's.
  const address = remoteUrl.replace(/^([^/:]{2,}):(?!\/\/)\/?/, 'ssh://$1/')
  if (!URL.canParse(address)) return undefined
  const { protocol, origin, hostname, pathname } = new URL(address)
  if (protocol === 'file:' || !hostname) return undefined
  const root = /^https?:$/.test(protocol) ? origin : `https://${hostname}`
  return root + pathname.replace(/(\.git)?\/*$/, '')
}
