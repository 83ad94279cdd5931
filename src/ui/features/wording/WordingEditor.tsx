import { useId, useMemo, useState, type ReactNode } from 'react';
import { count } from '../../../core/base/text.ts';
import { descriptionsOf, type Described } from '../../../core/agent/wording/descriptions.ts';
import {
  overridesFor,
  withOverride,
  type Override,
} from '../../../core/agent/wording/overrides.ts';
import { Button } from '../../components/Button.tsx';
import { usePanel } from '../../hooks.ts';
import { DescriptionField } from './DescriptionField.tsx';
import { changeWording, useSiteWording } from './site-wordings.ts';
import './Wording.css';
import { WordingFile } from './WordingFile.tsx';

const FIELDS_AT_FIRST = 50;

interface WordingEditorProps {
  site: string;
  /** As the page describes them. */
  tools: readonly Described[];
  /** By tool, the number of cases that fail on it. */
  failing?: ReadonlyMap<string, number>;
  /** Draws what goes above the chosen tool's fields. */
  children?: (tool: Described) => ReactNode;
}

/** Rewrites the descriptions of a site's tools, for the model alone. */
export function WordingEditor({ site, tools, failing, children }: WordingEditorProps): ReactNode {
  const id = useId();
  const wording = useSiteWording(site).tools;
  const names = [...new Set([...tools.map(({ name }) => name), ...Object.keys(wording)])];
  const failuresOf = (name: string): number => failing?.get(name) ?? 0;
  const [chosen, setChosen] = useState<string>();
  const name =
    names.find((each) => each === chosen) ??
    Object.keys(wording)[0] ??
    names.toSorted((a, b) => failuresOf(b) - failuresOf(a))[0];
  const tool = tools.find((each) => each.name === name);

  const labelOf = (each: string): string =>
    [
      each,
      Object.hasOwn(wording, each) && 'reworded',
      failuresOf(each) > 0 && count(failuresOf(each), 'failing case'),
    ]
      .filter(Boolean)
      .join(' · ');
  return (
    <>
      <p className="quiet">
        Rewrite what the model reads about the tools of {URL.parse(site)?.host || 'local files'}.
        The page is not changed.
      </p>
      <WordingFile site={site} />
      {name === undefined ? (
        <p className="quiet">There are no tools to reword. Open a trusted page that has some.</p>
      ) : (
        // Once the user works on a tool, it stays, whichever has the most failures by then.
        <div className="stack" onFocus={() => setChosen(name)}>
          <div className="row wording-tool">
            <label htmlFor={id}>Tool</label>
            <select
              id={id}
              className="grow truncate"
              value={name}
              onChange={({ target }) => setChosen(target.value)}
            >
              {names.map((each) => (
                <option key={each} value={each}>
                  {labelOf(each)}
                </option>
              ))}
            </select>
          </div>
          {tool && children?.(tool)}
          <ToolFields key={`${site} ${name}`} site={site} name={name} tool={tool} />
        </div>
      )}
    </>
  );
}

function ToolFields(props: { site: string; name: string; tool?: Described }): ReactNode {
  const { site, name, tool } = props;
  const panel = usePanel();
  const wording = useSiteWording(site).tools;
  const [showsAll, setShowsAll] = useState(false);
  const pages = useMemo(() => textsByParameter(tool ? descriptionsOf(tool) : []), [tool]);
  const own = textsByParameter(overridesFor(wording, name));
  const all = [...new Set([...pages.keys(), ...own.keys()])];
  const shown = all.filter((each, index) => showsAll || index < FIELDS_AT_FIRST || own.has(each));
  return (
    <>
      {shown.map((parameter) => (
        <DescriptionField
          key={JSON.stringify([parameter])}
          subject={{ tool: name, parameter }}
          pages={pages.get(parameter)}
          own={own.get(parameter)}
          onChange={(text) =>
            changeWording(panel, site, {
              tools: withOverride(wording, { tool: name, parameter }, text),
            })
          }
        />
      ))}
      {shown.length < all.length && (
        <Button onClick={() => setShowsAll(true)}>
          Show {count(all.length - shown.length, 'more parameter')}
        </Button>
      )}
    </>
  );
}

function textsByParameter(overrides: readonly Override[]): Map<string | undefined, string> {
  return new Map(overrides.map(({ parameter, text }) => [parameter, text]));
}
