import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';

/** An SVG image that stands alone as well as in a page. */
export function drawSvg(options: Plot.PlotOptions): string {
  const { document } = parseHTML('<html></html>');
  const style = { background: 'white', color: '#1b1f24', fontSize: '12px' };
  const svg = Plot.plot({
    width: 520,
    height: 500,
    marginTop: 30,
    marginBottom: 44,
    style,
    document,
    ...options,
  });
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  return svg.outerHTML;
}
