/** What is often found under a model's name, by how it begins. */
const IMPOSTORS: [start: RegExp, what: string][] = [
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer, not the model; fetch it with "git lfs pull"'],
  [
    /^(\.\.\/|\/)*(\.git\/)?annex\/objects\//,
    'a git-annex pointer, not the model; fetch it with "git annex get"',
  ],
  [/^\s*<(!doctype html|html)/i, 'a web page, not a model; download it again'],
];

/** The same for binary files, in hexadecimal. */
const SIGNATURES: [start: RegExp, what: string][] = [
  [/^00051607/, 'a macOS resource fork, not a model'],
  [/^(fffe..00|feff00)/, 'UTF-16 text; save it as UTF-8'],
  [/^1f8b08/, 'compressed with gzip; unpack it first'],
  [/^(4c01|6486|64aa)..00/, "a compiler's object file, not a model"],
  [/^0+$/, 'blank at its start, as an unfinished download is'],
];

/** Says what a file that could not be read really is, if that is known. */
export function identifyImpostor(bytes: Buffer): string | undefined {
  const match = (table: typeof IMPOSTORS, start: string): string | undefined =>
    table.find(([pattern]) => pattern.test(start))?.[1];
  return match(IMPOSTORS, bytes.toString('utf8', 0, 256)) ?? match(SIGNATURES, bytes.toString('hex', 0, 256));
}
