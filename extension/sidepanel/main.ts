import { mount } from '../../src/ui/shell/mount.tsx';
import { updateScripts } from '../scripts.ts';
import { createSites } from './sites.ts';
import { storageIn } from './storage.ts';
import { createTabs } from './tabs.ts';

const [storage, memory] = [storageIn(chrome.storage.local), storageIn(chrome.storage.session)];

void updateScripts();
void createSites().then(async (sites) =>
  mount(document.getElementById('root')!, {
    tabs: await createTabs(sites),
    sites,
    storage,
    memory,
  }),
);
