import type { Environment } from './environment.js';
import { decodeRecord, encodeRecord, keyOf } from './record.js';

/** A named map from text to JSON-like values, kept in the index. Change it only inside `Store.write`. */
export class Table<Value> {
  private readonly records: Environment['records'];
  private readonly name: string;
  /** The key of the empty text, which every search reads the state by. */
  private readonly start: Buffer;

  constructor(environment: Environment, name: string) {
    this.records = environment.records;
    this.name = name;
    this.start = keyOf(`${name}\0`);
  }

  get(key: string): Value | undefined {
    const record = this.records.getBinaryFast(this.keyOf(key));
    return record && this.decode(record)[1];
  }

  set(key: string, value: Value): void {
    // The key is stored too, since a long one is shortened in the database.
    this.records.putSync(this.keyOf(key), encodeRecord([key, value]));
  }

  delete(key: string): void {
    this.records.removeSync(this.keyOf(key));
  }

  *entries(): Generator<[string, Value]> {
    const range = { start: this.keyOf(''), end: keyOf(`${this.name}\x01`) };
    for (const { value } of this.records.getRange(range)) yield this.decode(value);
  }

  private keyOf(key: string): Buffer {
    return key === '' ? this.start : keyOf(`${this.name}\0${key}`);
  }

  private decode(record: Uint8Array): [string, Value] {
    return decodeRecord(record, `a record of the ${this.name} table`);
  }
}
