import { existsSync } from 'node:fs';
import { CONFIG_FILE } from '../../core/runs/config/file-names.ts';
import type { Finding } from '../../core/runs/report/finding.ts';
import type { TargetReport } from '../../core/runs/report/report.ts';
import { lineFinder } from './line-finder.ts';

export interface Places {
  /** The tool's line in the source, or else in the file of tools or the contract. */
  of: (finding: Finding) => { file: string; line: number; column?: number };
  /** A page has no file of its own, so another stands in for it. */
  isStandIn: boolean;
}

/** Gives each finding a line of the project, for a format that needs one. */
export async function placesIn({ spec, kind, contractFile }: TargetReport): Promise<Places> {
  const file = kind === 'file' && spec !== '-' ? spec : contractFile;
  // GitHub refuses a whole upload in which one result is at a web address.
  const standIn =
    !file && /^https?:/.test(spec) && (existsSync(CONFIG_FILE) ? CONFIG_FILE : 'package.json');
  const lineOf = file ? await lineFinder(file) : () => 1;
  return {
    of: (finding) => finding.location ?? { file: file ?? (standIn || spec), line: lineOf(finding) },
    isStandIn: Boolean(standIn),
  };
}
