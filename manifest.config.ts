import { defineManifest } from '@crxjs/vite-plugin';
import packageJson from './package.json' with { type: 'json' };

const icons = Object.fromEntries([16, 32, 48, 128].map((size) => [size, `icons/${size}.png`]));

/** Large results cross a port much faster this way. It stands apart since the types lack the key. */
const MESSAGING = { message_serialization: 'structured_clone' };

// docs/privacy.md says why each permission is needed.
export default defineManifest({
  manifest_version: 3,
  name: 'Toolscope',
  description: 'See the WebMCP tools of a page, call them, watch a model use them, and audit them.',
  version: packageJson.version,
  minimum_chrome_version: '150',
  icons,
  action: { default_title: 'Open Toolscope', default_icon: icons },
  side_panel: { default_path: 'extension/sidepanel/index.html' },
  background: { service_worker: 'extension/background/worker.ts', type: 'module' },
  permissions: [
    'declarativeNetRequestWithHostAccess',
    'scripting',
    'sidePanel',
    'storage',
    'unlimitedStorage',
    'webNavigation',
    'webRequest',
  ],
  optional_host_permissions: ['http://*/*', 'https://*/*', 'file:///*'],
  ...MESSAGING,
  content_security_policy: {
    // Whatever a page or a model writes, the panel loads nothing remote.
    extension_pages:
      "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; connect-src http: https:",
  },
});
