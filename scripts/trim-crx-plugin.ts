import type { CrxPlugin } from '@crxjs/vite-plugin';

/** Takes out what crxjs adds for content scripts that are loaded as modules, which ours are not. */
export function trimCrx(): CrxPlugin {
  return {
    name: 'trim-crx',
    apply: 'build',
    enforce: 'post',
    // Web-accessible resources would let any site detect the extension.
    renderCrxManifest: (manifest) => ({ ...manifest, web_accessible_resources: undefined }),
    generateBundle(_, bundle) {
      for (const name of Object.keys(bundle)) {
        const file = bundle[name]!;
        if (file.type === 'chunk' && file.facadeModuleId?.includes('/extension/content/'))
          delete bundle[name];
      }
    },
  };
}
