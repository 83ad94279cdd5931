import { useStore } from 'zustand';
import type { Wording } from '../../../core/agent/wording/overrides.ts';
import { usePanel } from '../../hooks.ts';
import { perPanel, type Panel } from '../../panel.ts';
import { maskKnown, storedText, type TextFormat } from '../secrets/stored-text.ts';

export interface SiteWording {
  tools: Wording;
  /** Prompt and Evals use it. One that is switched off is kept, and can still be compared. */
  isOn: boolean;
}

interface SiteWordings {
  /** By the origin of the page, so it also covers the tools of that page's frames. */
  sites: Record<string, SiteWording>;
}

export const SITE_WORDINGS: TextFormat<SiteWordings> = {
  key: 'wording',
  version: 1,
  initial: { sites: {} },
  mask: maskKnown,
  keepsWhole: true,
};

const NONE: SiteWording = { tools: {}, isOn: true };

export const siteWordings = perPanel((panel) => storedText(panel, SITE_WORDINGS));

export function siteWording({ sites }: SiteWordings, site = ''): SiteWording {
  return sites[site] ?? NONE;
}

/** The wording that a model is to read on this site. */
export function wordingInUse(wordings: SiteWordings, site: string | undefined): Wording {
  const { tools, isOn } = siteWording(wordings, site);
  return isOn ? tools : NONE.tools;
}

export function useSiteWording(site: string | undefined): SiteWording {
  return useStore(siteWordings(usePanel()), (wordings) => siteWording(wordings, site));
}

export function changeWording(panel: Panel, site: string, change: Partial<SiteWording>): void {
  siteWordings(panel).setState((wordings) => {
    const next = { ...siteWording(wordings, site), ...change };
    const { [site]: _replaced, ...others } = wordings.sites;
    return { sites: Object.keys(next.tools).length > 0 ? { ...others, [site]: next } : others };
  });
}
