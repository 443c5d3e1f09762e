const WINDOW = 1 << 24;

export interface Found {
  match: RegExpExecArray;
  /** In bytes. */
  start: number;
  end: number;
}

/** The matches of a pattern that stays within one tag, in XML that may be too large for one string. */
export function* search(xml: Buffer, pattern: RegExp): Generator<Found> {
  for (let from = 0; from < xml.length;) {
    const nextTag = xml.indexOf('<', from + WINDOW);
    const to = nextTag < 0 ? xml.length : nextTag;
    for (const match of xml.toString('latin1', from, to).matchAll(pattern)) {
      yield { match, start: from + match.index, end: from + match.index + match[0].length };
    }
    from = to;
  }
}

/** The value of an attribute, under any namespace prefix. */
export function attributeOf(tag: string, name: string): string | undefined {
  return new RegExp(`[\\s:]${name}\\s*=\\s*(["'])(.*?)\\1`).exec(tag)?.[2];
}
