import type { CrxPlugin } from '@crxjs/vite-plugin';

/** crxjs lists every injected script as web-accessible, which would let any site detect us. */
export function withoutWebResources(): CrxPlugin {
  return {
    name: 'without-web-resources',
    apply: 'build',
    enforce: 'post',
    renderCrxManifest: (manifest) => ({ ...manifest, web_accessible_resources: undefined }),
  };
}
