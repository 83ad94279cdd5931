import { mount } from '../../src/ui/shell/mount.tsx';
import { createSites } from './sites.ts';
import { storage } from './storage.ts';
import { createTabs } from './tabs.ts';

void createSites().then(async (sites) =>
  mount(document.getElementById('root')!, { tabs: await createTabs(sites), sites, storage }),
);
