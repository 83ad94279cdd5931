import { useEffect, useState, type ComponentType, type ReactNode } from 'react';

/**
 * A component whose code loads when it is first shown. React's `lazy` would do, but it holds what
 * has loaded back for 300 ms once a fallback was shown, and these files come from disk.
 */
export function onDemand<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> {
  let loaded: { Component: ComponentType<Props> } | undefined;
  return function OnDemand(props: Props): ReactNode {
    const [module, setModule] = useState(loaded);
    useEffect(() => {
      if (module) return;
      load().then(
        ({ default: Component }) => setModule((loaded ??= { Component })),
        (error: unknown) =>
          setModule(() => {
            throw error;
          }),
      );
    }, [module]);
    return module && <module.Component {...props} />;
  };
}
