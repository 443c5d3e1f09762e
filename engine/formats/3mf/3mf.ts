import { messageOf } from '../../errors.js';
import { invalidFile, type RawMesh, unsupported } from '../reader.js';
import { flattenScene, type Part, type Placement, type SceneNode } from '../scene.js';
import { toMillimetres, UNITS } from '../units.js';
import {
  type Handle,
  type Lib3mf,
  type MeshObject,
  type Model,
  type ModelObject,
  type Reference,
  type Transform,
  withLib3mf,
} from './lib3mf.js';
import { repack } from './repack.js';

const PATH = '/model.3mf';
/** The library only warns of this, and gives the shape without the extension. */
const REQUIRED_EXTENSION_UNKNOWN = 0x8092;
const AXES = [0, 1, 2] as const;
const UNIT_NAMES = {
  MicroMeter: 'um',
  MilliMeter: 'mm',
  CentiMeter: 'cm',
  Inch: 'in',
  Foot: 'ft',
  Meter: 'm',
} as const;

/** Reads every item on the build plate of a 3MF file. */
export async function read3mf(bytes: Buffer): Promise<RawMesh> {
  const archive = await repack(bytes);
  return withLib3mf(archive.length, (library) => {
    const build = new Build(library);
    try {
      build.parse(archive);
      return build.flatten();
    } finally {
      build.free();
    }
  });
}

class Build {
  private readonly handles: Handle[] = [];
  private readonly objects: Map<number, ModelObject> = new Map();
  private readonly model: Model;

  constructor(private readonly library: Lib3mf) {
    this.model = this.own(this.own(new library.CWrapper()).CreateModel());
  }

  parse(archive: Uint8Array): void {
    const { library } = this;
    const reader = this.own(this.model.QueryReader('3mf'));
    library.FS.writeFile(PATH, archive, { canOwn: true });
    try {
      reader.ReadFromFile(PATH);
    } catch (thrown) {
      throw invalidFile(`the file is not valid 3MF: ${messageOf(thrown)}`);
    }
    library.FS.unlink(PATH);
    for (let i = 0; i < reader.GetWarningCount(); i++) {
      if (reader.GetWarning(i).ErrorCode === REQUIRED_EXTENSION_UNKNOWN) {
        throw unsupported('the file requires a 3MF extension that is not supported');
      }
    }
  }

  flatten(): RawMesh {
    const roots: Placement[] = [];
    for (const items = this.own(this.model.GetBuildItems()); items.MoveNext();) {
      const item = this.own(items.GetCurrent());
      roots.push(this.placementOf(item, item.GetObjectTransform()));
    }
    const unit = this.model.GetUnit();
    const [, name] = Object.entries(UNIT_NAMES).find(([key]) => this.library.eModelUnit[key] === unit)!;
    return toMillimetres(
      flattenScene(roots, (id) => this.nodeOf(id)),
      UNITS[name],
    );
  }

  free(): void {
    for (const handle of this.handles.reverse()) handle.delete();
  }

  private placementOf(reference: Reference, fields: Transform): Placement {
    const object = this.own(reference.GetObjectResource());
    const id = object.GetResourceID();
    this.objects.set(id, object);
    this.own(fields);
    return {
      id,
      transform: ([...AXES, 3] as const).flatMap((i) => AXES.map((j) => fields[`get_Fields_${i}_${j}`]())),
    };
  }

  private nodeOf(id: number): SceneNode {
    const object = this.objects.get(id)!;
    if (object.IsComponentsObject()) {
      const assembly = this.own(this.model.GetComponentsObjectByID(id));
      const components = Array.from({ length: assembly.GetComponentCount() }, (_, i) =>
        this.own(assembly.GetComponent(i)),
      );
      return { parts: [], children: components.map((one) => this.placementOf(one, one.GetTransform())) };
    }
    if (!object.IsMeshObject())
      throw unsupported('the model has an implicit surface, which is not supported');
    const { Model, Surface } = this.library.eObjectType;
    // Supports and a slicer's modifiers are no part of the shape.
    if (![Model, Surface].includes(object.GetType())) return { parts: [], children: [] };
    const mesh = this.own(this.model.GetMeshObjectByID(id));
    if (this.own(mesh.BeamLattice()).GetBeamCount() > 0) {
      throw unsupported('the model has a beam lattice, which is not supported; export it as a mesh');
    }
    return { parts: [partOf(mesh)], children: [] };
  }

  private own<T extends Handle>(handle: T): T {
    this.handles.push(handle);
    return handle;
  }
}

/** The library's calls for whole arrays do not work in its WebAssembly build. */
function partOf(mesh: MeshObject): Part {
  const vertices = mesh.GetVertexCount();
  const triangles = mesh.GetTriangleCount();
  function load(): RawMesh {
    const positions = new Float64Array(3 * vertices);
    for (let i = 0; i < vertices; i++) {
      const vertex = mesh.GetVertex(i);
      positions.set([vertex.get_Coordinates0(), vertex.get_Coordinates1(), vertex.get_Coordinates2()], 3 * i);
      vertex.delete();
    }
    const indices = new Uint32Array(3 * triangles);
    for (let i = 0; i < triangles; i++) {
      const triangle = mesh.GetTriangle(i);
      indices.set([triangle.get_Indices0(), triangle.get_Indices1(), triangle.get_Indices2()], 3 * i);
      triangle.delete();
    }
    return { positions, indices };
  }
  return { vertices, triangles, load };
}
