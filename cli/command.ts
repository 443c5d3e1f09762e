import type { JobOptions } from '../index/progress.js';
import type { Option } from './option.js';

type CamelCase<Name> = Name extends `${infer Head}-${infer Tail}`
  ? `${Head}${Capitalize<CamelCase<Tail>>}`
  : Name;

/** The values that a usage line such as `query <index> [files..]` gives. */
type Positionals<Usage> = Usage extends `${infer Head} ${infer Tail}`
  ? Positionals<Head> & Positionals<Tail>
  : Usage extends `<${infer Name}..>` | `[${infer Name}..]`
    ? Record<Name, string[]>
    : Usage extends `<${infer Name}>`
      ? Record<Name, string>
      : Usage extends `[${infer Name}]`
        ? Partial<Record<Name, string>>
        : unknown;

type Values<Options> = {
  [Name in keyof Options as CamelCase<Name>]: Options[Name] extends Option<infer Value> ? Value : never;
};

interface Description {
  /** The name, then `<required>`, `[optional]` and at most one final `<list..>` or `[list..]`. */
  usage: string;
  /** One line, for the list of commands. */
  summary: string;
  /** More for the command's own help. */
  details?: string;
  /** What each argument of the usage line is. */
  positionals: Record<string, string>;
  /** By flag name. Every command also takes `--json` and `--help`. */
  options?: Record<string, Option<unknown>>;
  /** Each is what follows `octomatch`, and what that does. */
  examples: [Example, ...Example[]];
}

type Example = [words: string, does: string];

/** Hands Ctrl-C and the progress bar to the library: spread it into a call's options. */
export type Job = Required<JobOptions>;

export interface Command extends Description {
  run(args: Record<string, unknown>, job: Job): Promise<void>;
}

interface Definition<Usage extends string, Options extends Description['options']> extends Description {
  usage: Usage;
  positionals: Record<keyof Positionals<Usage>, string>;
  options?: Options;
  /** Flags come in camel case. One that was not given and has no default is absent. */
  run(args: Positionals<Usage> & Values<Options> & { json: boolean }, job: Job): Promise<void>;
}

/** Types a command's arguments from its usage line and options. Each file in commands/ exports one. */
export function defineCommand<
  const Usage extends string,
  Options extends Description['options'] = Record<never, never>,
>(definition: Definition<Usage, Options>): Command {
  return definition as Command;
}
