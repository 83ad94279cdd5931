import type { Cookie } from 'playwright-core';

export interface StoredEntry {
  name: string;
  value: string;
}

/** What one origin has stored, in the form of Playwright's file. That has no `sessionStorage` of its own. */
export interface SiteStorage {
  origin: string;
  localStorage: StoredEntry[];
  sessionStorage?: StoredEntry[];
  indexedDB?: { name: string }[];
}

export interface StorageState {
  cookies: Cookie[];
  origins: SiteStorage[];
}
