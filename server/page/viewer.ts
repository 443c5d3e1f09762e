// The only module that uses three.js. It is a bundle of its own, which the comparison view loads.
import {
  BufferAttribute,
  BufferGeometry,
  DirectionalLight,
  DoubleSide,
  Group,
  HemisphereLight,
  Matrix3,
  Mesh,
  MeshLambertMaterial,
  PerspectiveCamera,
  Scene,
  Spherical,
  Vector3,
  WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { decodeFragments } from '../schemas/fragments.js';

const FIELD_OF_VIEW = 24;
/** A model has a radius of 1. */
const DISTANCE = 1.12 / Math.sin((FIELD_OF_VIEW * Math.PI) / 360);
/** How far the fragments move apart at most, as a share of their distance from the centre. */
const SPREAD = 0.8;
const KEYS: Record<string, [turn: number, tilt: number, zoom: number]> = {
  ArrowLeft: [0.15, 0, 1],
  ArrowRight: [-0.15, 0, 1],
  ArrowUp: [0, 0.15, 1],
  ArrowDown: [0, -0.15, 1],
  '+': [0, 0, 0.85],
  '=': [0, 0, 0.85],
  '-': [0, 0, 1 / 0.85],
};

interface Look {
  /** For each model, the colour of each of its eight fragments. */
  colours?: string[][];
  /** The rows of the rotation that lays the second model on the first. Without it, each stands upright. */
  rotation?: number[];
  /** How far the fragments are moved apart, from 0 to 1. */
  separation: number;
}

type Fragment = Mesh<BufferGeometry, MeshLambertMaterial>;

const fromRows = (values: number[]): Matrix3 => new Matrix3().fromArray(values).transpose();

/** One model on one canvas. */
class Pane {
  readonly renderer: WebGLRenderer;
  readonly scene = new Scene();
  readonly lights = new Group();
  readonly model = new Group();
  readonly fragments: Fragment[];
  /** From the file's axes to the ones in which the model stands upright. */
  readonly upright: Matrix3;

  constructor(canvas: HTMLCanvasElement, data: ArrayBuffer) {
    const { upright, fragments } = decodeFragments(data);
    this.upright = fromRows(upright);
    this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.fragments = fragments.map((corners) => {
      const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(corners, 3));
      geometry.computeBoundingSphere();
      return new Mesh(geometry, new MeshLambertMaterial({ flatShading: true, side: DoubleSide }));
    });
    const key = new DirectionalLight('white', 1.8);
    key.position.set(-0.45, 0.66, 0.6);
    this.lights.add(key, new HemisphereLight('white', '#aaa', 1.9));
    this.model.matrixAutoUpdate = false;
    this.scene.add(this.model.add(...this.fragments), this.lights);
  }
}

/** Models side by side, seen through one camera, so that turning either turns both. */
export class Viewer {
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.05, 100);
  private readonly target = new Vector3();
  /** A side whose model has not arrived is a hole. */
  private readonly panes: Pane[] = [];
  private readonly signal: AbortSignal;
  private readonly look: Look = { separation: 0 };
  private frame = 0;

  /** The signal frees all that the viewer holds. */
  constructor(signal: AbortSignal) {
    this.signal = signal;
    this.camera.position.set(0, 0, DISTANCE);
  }

  add(side: number, canvas: HTMLCanvasElement, data: ArrayBuffer): void {
    const { renderer } = (this.panes[side] = new Pane(canvas, data));
    const controls = new OrbitControls(this.camera, canvas);
    Object.assign(controls, { target: this.target, minDistance: 1.2, maxDistance: 4 * DISTANCE });
    controls.addEventListener('change', () => this.draw());
    canvas.addEventListener('keydown', (event) => this.steer(event));
    const observer = new ResizeObserver(() => this.draw());
    observer.observe(canvas);
    this.signal.addEventListener('abort', () => {
      cancelAnimationFrame(this.frame);
      observer.disconnect();
      controls.dispose();
      renderer.dispose();
      renderer.forceContextLoss();
    });
  }

  /** Changes how the models look, whether or not they have been added yet. */
  show(changes: Partial<Look>): void {
    Object.assign(this.look, changes);
    this.draw();
  }

  private steer(event: KeyboardEvent): void {
    if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const [turn, tilt, zoom] = KEYS[event.key];
    const { position } = this.camera;
    const { radius, phi, theta } = new Spherical().setFromVector3(position.sub(this.target));
    position
      .setFromSpherical(new Spherical(radius * zoom, phi + tilt, theta + turn).makeSafe())
      .add(this.target);
    this.camera.lookAt(this.target);
    this.draw();
  }

  private draw(): void {
    if (this.signal.aborted) return;
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => {
      this.panes.forEach((pane, side) => {
        this.arrange(pane, side);
        this.render(pane);
      });
    });
  }

  private arrange({ model, fragments, upright }: Pane, side: number): void {
    const { colours, rotation, separation } = this.look;
    const [first] = this.panes;
    const turned = side === 1 && first && rotation;
    model.matrix.setFromMatrix3(turned ? fromRows(rotation).premultiply(first.upright) : upright);
    const shrink = 1 / (1 + 0.5 * SPREAD * separation);
    fragments.forEach(({ position, scale, geometry, material }, octant) => {
      position.copy(geometry.boundingSphere!.center).multiplyScalar(SPREAD * separation * shrink);
      scale.setScalar(shrink);
      material.color.set(colours?.[side][octant] ?? 'grey');
    });
  }

  private render({ renderer, scene, lights }: Pane): void {
    const { camera } = this;
    const { clientWidth, clientHeight, width, height } = renderer.domElement;
    const [across, down] = [clientWidth, clientHeight].map((side) => Math.floor(side * devicePixelRatio));
    if (across !== width || down !== height) renderer.setSize(across, down, false);
    camera.aspect = clientWidth / clientHeight;
    camera.zoom = Math.min(1, camera.aspect);
    camera.updateProjectionMatrix();
    lights.quaternion.copy(camera.quaternion);
    renderer.render(scene, camera);
  }
}
