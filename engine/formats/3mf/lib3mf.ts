import { createRequire } from 'node:module';
import { reusing, SILENT } from '../library.js';

// The package has no typings. These are the calls that we use.

/** An object on the library's heap, which must be freed by hand. */
export interface Handle {
  delete(): void;
}

interface Enum {
  value: number;
}

type Axis = 0 | 1 | 2;
export type Transform = Handle & Record<`get_Fields_${Axis | 3}_${Axis}`, () => number>;

export interface ModelObject extends Handle {
  GetResourceID(): number;
  GetType(): Enum;
  IsMeshObject(): boolean;
  IsComponentsObject(): boolean;
}

export interface MeshObject extends Handle {
  GetVertexCount(): number;
  GetTriangleCount(): number;
  GetVertex(index: number): Handle & Record<`get_Coordinates${Axis}`, () => number>;
  GetTriangle(index: number): Handle & Record<`get_Indices${Axis}`, () => number>;
  BeamLattice(): Handle & { GetBeamCount(): number };
}

export interface Reference extends Handle {
  GetObjectResource(): ModelObject;
}

export interface Reader extends Handle {
  ReadFromFile(path: string): void;
  GetWarningCount(): number;
  GetWarning(index: number): { ErrorCode: number };
}

export interface Model extends Handle {
  QueryReader(format: '3mf'): Reader;
  GetUnit(): Enum;
  GetBuildItems(): Handle & {
    MoveNext(): boolean;
    GetCurrent(): Reference & { GetObjectTransform(): Transform };
  };
  GetMeshObjectByID(id: number): MeshObject;
  GetComponentsObjectByID(id: number): Handle & {
    GetComponentCount(): number;
    GetComponent(index: number): Reference & { GetTransform(): Transform };
  };
}

export interface Lib3mf {
  CWrapper: new () => Handle & { CreateModel(): Model };
  eModelUnit: Record<string, Enum>;
  eObjectType: Record<'Model' | 'Surface', Enum>;
  /** A file system in memory. */
  FS: {
    writeFile(path: string, bytes: Uint8Array, options: { canOwn: boolean }): void;
    unlink(path: string): void;
  };
}

export const withLib3mf = reusing<Lib3mf>(() =>
  createRequire(import.meta.url)('@3mfconsortium/lib3mf')(SILENT),
);
