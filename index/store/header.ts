import { OctomatchError } from '../../engine/errors.js';
import type { Profile } from '../../engine/profile.js';
import type { Environment } from './environment.js';
import { damaged } from './record.js';
import { Table } from './table.js';

export const FORMAT_VERSION = 1;

/** What never changes in an index. Every format version keeps this record where it is, with its `format`. */
interface Header {
  format: number;
  profile: Profile;
}

const headers = (environment: Environment): Table<Header> => new Table(environment, 'header');

export function writeHeader(environment: Environment, profile: Profile): void {
  headers(environment).set('', { format: FORMAT_VERSION, profile });
}

export function readHeader(environment: Environment): Header {
  const header = headers(environment).get('');
  if (!header) throw damaged('its header is missing');
  if (header.format <= FORMAT_VERSION) return header;
  const versions = `format version ${header.format}; this Octomatch reads up to ${FORMAT_VERSION}`;
  throw new OctomatchError('INDEX_TOO_NEW', `${environment.path} has ${versions}`);
}
