// Keys and sketches. Both project the signature's values raised to the power 3/4, here called roots, since L2 on
// those follows L1 on the values better than with square roots, and far better than plain L2 does.
//
// A sketch is 16 values for each fragment. A key is 128 values for the global block joined with the mean of the
// sketches, so that it does not depend on the order of the fragments.
import { CodesKernel, POWER } from '../../engine/kernels/codes.js';
import { KEY_SIZE, placeInSketch, SKETCH_BYTES, SKETCH_SIZE } from '../../engine/kernels/graph.js';
import type { Layout, PlacedSegment } from '../../engine/layout.js';
import { FRAGMENTS } from '../../engine/profile.js';
import { FULL_SCALE } from '../../engine/signature.js';
import { SortedWords, totalWeight, wordShares } from './features.js';
import { BASIS_LENGTH, fitProjection, type Projection } from './projection.js';

/** The greatest L2 length of a block's roots, as integers. */
const ROOTS_LENGTH = 16384;
/** Makes up for what the mean of the sketches loses. Recall is calibrated, so this only affects speed. */
const LOCAL_EMPHASIS = 1.1;
const LEVELLING = { key: 1 / 8, sketch: 1 / 4 };

export interface Codebook {
  localWeight: number;
  sketch: Projection;
  key: Projection;
}

const toByte = (value: number): number => (value > 127 ? 127 : value < -127 ? -127 : Math.floor(value + 0.5));

export class Encoder {
  private readonly layout: Layout;
  private readonly kernel: CodesKernel;
  private readonly sorted: SortedWords;
  private readonly globalWeights: Float32Array;
  private readonly fragmentWeights: Float32Array;
  private readonly localShare: number;
  private readonly fragmentRoots: Int16Array;
  /** The global block's roots, then the mean of the sketches. */
  private readonly features: Int16Array;
  private readonly sketchProducts: Int32Array;
  private readonly keyProducts: Int32Array;
  private readonly sketchSums: Float64Array = new Float64Array(SKETCH_SIZE);
  private sketch!: Projection;
  private key!: Projection;

  /** Fits a codebook to a sample of signatures' words. */
  static fit(layout: Layout, localWeight: number, sample: Uint16Array[]): Codebook {
    const encoder = new Encoder(layout, localWeight);
    const fragments = sample.map((words, i) => {
      encoder.sorted.load(words);
      return encoder.rootsOf(i % FRAGMENTS).slice();
    });
    const sketch = fitProjection(fragments, layout.fragmentWords, SKETCH_SIZE, LEVELLING.sketch);
    encoder.sketch = encoder.install(sketch);
    const unused = new Int16Array(KEY_SIZE + SKETCH_BYTES);
    const features = sample.map((words) => encoder.sketchAndFeatures(words, unused).slice());
    return {
      localWeight,
      sketch,
      key: fitProjection(features, encoder.features.length, KEY_SIZE, LEVELLING.key),
    };
  }

  static of(layout: Layout, { localWeight, sketch, key }: Codebook): Encoder {
    const encoder = new Encoder(layout, localWeight);
    encoder.sketch = encoder.install(sketch);
    encoder.key = encoder.install(key);
    return encoder;
  }

  private constructor(layout: Layout, localWeight: number) {
    const { globalWords, fragmentWords } = layout;
    const values = globalWords + fragmentWords + SKETCH_SIZE;
    const kernel = (this.kernel = new CodesKernel(
      SortedWords.bytesFor(layout) + (2 * KEY_SIZE + 6) * values,
    ));
    const weightsOf = (block: PlacedSegment[], words: number, length: number): Float32Array =>
      kernel.filled(
        Float32Array,
        wordShares(block, words).map((share) => (share * length ** (1 / POWER)) / FULL_SCALE),
      );
    const balance =
      LOCAL_EMPHASIS * ((localWeight * totalWeight(layout.fragment)) / totalWeight(layout.global)) ** POWER;
    this.layout = layout;
    this.localShare = Math.min(1, balance);
    this.sorted = new SortedWords(kernel, layout);
    this.globalWeights = weightsOf(layout.global, globalWords, ROOTS_LENGTH / Math.max(1, balance));
    this.fragmentWeights = weightsOf(layout.fragment, fragmentWords, ROOTS_LENGTH);
    this.fragmentRoots = kernel.array(Int16Array, fragmentWords);
    this.features = kernel.array(Int16Array, globalWords + SKETCH_SIZE);
    this.sketchProducts = kernel.array(Int32Array, SKETCH_SIZE);
    this.keyProducts = kernel.array(Int32Array, KEY_SIZE);
  }

  /** Writes a signature's key, and then its sketch. Every value fits in a signed byte. */
  encode(words: Uint16Array, code: Int16Array): void {
    const { keyProducts } = this;
    const { basis, offsets, scales } = this.key;
    this.kernel.project(this.sketchAndFeatures(words, code), basis, keyProducts);
    for (let i = 0; i < KEY_SIZE; i++) code[i] = toByte(scales[i] * (keyProducts[i] - offsets[i]));
  }

  private install(projection: Projection): Projection {
    return { ...projection, basis: this.kernel.filled(Int16Array, projection.basis) };
  }

  private rootsOf(fragment: number): Int16Array {
    const from = this.layout.globalWords + fragment * this.layout.fragmentWords;
    this.kernel.roots(this.sorted.words, from, this.fragmentWeights, this.fragmentRoots);
    return this.fragmentRoots;
  }

  private sketchAndFeatures(words: Uint16Array, code: Int16Array): Int16Array {
    const { kernel, features, sketchProducts, sketchSums } = this;
    const { basis, offsets, scales } = this.sketch;
    kernel.roots(this.sorted.load(words), 0, this.globalWeights, features);
    sketchSums.fill(0);
    for (let fragment = 0; fragment < FRAGMENTS; fragment++) {
      kernel.project(this.rootsOf(fragment), basis, sketchProducts);
      for (let i = 0; i < SKETCH_SIZE; i++) {
        const value = sketchProducts[i] - offsets[i];
        sketchSums[i] += value;
        code[KEY_SIZE + placeInSketch(fragment, i)] = toByte(scales[i] * value);
      }
    }
    const toFeature = this.localShare / (FRAGMENTS * BASIS_LENGTH);
    for (let i = 0; i < SKETCH_SIZE; i++) features[this.layout.globalWords + i] = toFeature * sketchSums[i];
    return features;
  }
}
