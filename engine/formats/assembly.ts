import { IDENTITY } from './affine.js';
import { measureScene, type Placement } from './scene.js';

/** One use of a component in an assembly. */
export interface Usage {
  assembly: string;
  component: string;
}

/** Checks nesting, cycles and the number of placed objects, before a library expands an assembly with no bound. */
export function checkAssembly(usages: Usage[]): void {
  const placed = (id: string): Placement<string> => ({ id, transform: IDENTITY });
  const components = new Map<string, Placement<string>[]>();
  for (const { assembly, component } of usages) {
    if (!components.has(assembly)) components.set(assembly, []);
    components.get(assembly)!.push(placed(component));
  }
  const measureAllBut = (others: Set<string>): Set<string> => {
    const reached = new Set<string>();
    measureScene([...components.keys()].filter((id) => !others.has(id)).map(placed), (id) => {
      reached.add(id);
      return { parts: [], children: components.get(id) ?? [] };
    });
    return reached;
  };
  const belowRoots = measureAllBut(new Set(usages.map(({ component }) => component)));
  // What no root leads to hangs on a cycle.
  measureAllBut(belowRoots);
}
